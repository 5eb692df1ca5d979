"""Floors under the built-in model's accuracy. Each is a few answers low, since processors round differently."""

from itertools import islice

import vsd
from vsd.datasets import Dataset
from vsd.datasets.formats import read_semcor
from vsd.learning.evaluation import score_tagger

# Model-written and model-labelled, with every synset that is right. The built-in model was not trained on them.
UNSEEN = """
The children [[ran]] across the field to the river. | run.v.01
Her aunt [[runs]] a small bakery in Leeds. | operate.v.01
The old engine still [[runs]] smoothly. | function.v.01
He will [[run]] for mayor next spring. | campaign.v.01
Tears [[ran]] down her cheeks. | run.v.06
The road [[runs]] along the coast for sixty miles. | run.v.03
The crate [[served]] as a table. | serve.v.01
She [[served]] in the navy for nine years. | serve.v.02 serve.v.07
The inn [[serves]] breakfast until ten. | serve.v.05 serve.v.06
Two horses [[drew]] the cart up the hill. | pull.v.01
The girl [[drew]] a picture of her cat. | draw.v.06
We can [[draw]] no conclusion from one trial. | draw.v.04
The sheriff [[drew]] his pistol from its holster. | draw.v.05
They [[play]] tennis on Sundays. | play.v.01
Luck [[played]] a large part in the discovery. | play.v.02
My brother [[plays]] the cello. | play.v.03 play.v.07
She [[played]] Ophelia on the London stage. | act.v.03
The toddlers were [[playing]] in the sand. | play.v.05
The landlord [[raised]] the rent by a tenth. | raise.v.01
The boy [[raised]] his hand. | raise.v.02
One member [[raised]] an objection. | raise.v.03
The school [[raised]] money for a new library. | raise.v.04
They [[raise]] wheat and barley on the farm. | grow.v.07
She [[raised]] four children alone. | rear.v.02
We [[met]] an old friend at the station. | meet.v.01 meet.v.02
The design [[meets]] all the safety requirements. | meet.v.04 meet.v.05 meet.v.06
The soldiers [[fired]] at the tower. | open_fire.v.01
The company [[fired]] two of its managers. | displace.v.03
The potter [[fires]] her bowls in a kiln. | fire.v.03
The bull [[charged]] at the farmer. | charge.v.01 tear.v.03
The hotel [[charges]] ten dollars for parking. | charge.v.03
The police [[charged]] him with fraud. | charge.v.02 charge.v.06
The vase fell and [[broke]] into pieces. | break.v.02
The firm [[broke]] the law twice. | transgress.v.01
The keeper [[caught]] the ball with one hand. | catch.v.04
Detectives [[caught]] the thief after a long chase. | get.v.11
I [[miss]] my family terribly. | miss.v.02
He [[missed]] three classes last week. | miss.v.03
She [[filed]] a tax return with the state. | file.v.01
She [[filed]] her nails. | file.v.02
The mourners [[filed]] out of the church. | file.v.03
He [[held]] a cup in his left hand. | hold.v.02
The club [[holds]] a dance every June. | hold.v.03
They [[treat]] their guests with respect. | treat.v.01
Doctors [[treated]] her for pneumonia. | treat.v.03
He [[admitted]] that he had lied. | admit.v.01
The guard [[admitted]] us to the hall. | admit.v.02
Brazil [[beat]] Italy in the final. | beat.v.01
The robbers [[beat]] him with sticks. | beat.v.02 beat.v.03
Her heart was [[beating]] fast. | beat.v.04
"""


def is_right(line):
    marked, synsets = line.split(" | ")
    text = marked.replace("[[", "").replace("]]", "")
    (tag,) = [tag for tag in vsd.tag(text) if tag.start == marked.index("[[")]
    return tag.synset in synsets.split()


def test_on_new_sentences_whose_senses_are_mostly_not_the_first():
    """It gets 47 of the 50."""
    assert sum(map(is_right, UNSEEN.strip().splitlines())) >= 43


def test_on_a_part_of_semcor():
    """It scores 73.5."""
    verbs = list(islice((instance for instance in read_semcor() if instance.pos == "verb"), 400))
    result = score_tagger(Dataset("SemCor", verbs, 0), vsd.load())
    assert result.baseline == 57.75
    assert result.accuracy >= 72.5
