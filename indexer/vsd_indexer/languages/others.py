"""Languages that come with Universal Dependencies, whose labels and features say nearly all that records need."""

from vsd_indexer.languages.table import Language, grouped, words

OTHER_LANGUAGES = {
    "ca": Language(
        name="Catalan",
        function_words=words(
            """el la els les un una i o però que de del dels a al als en amb per no és són ha han va es hi com més
            aquest aquesta seva també molt"""
        ),
        copulas=words("ser ésser estar"),
    ),
    "cs": Language(
        name="Czech",
        function_words=words(
            """a i ale nebo že se si je jsou byl byla bylo být by není v ve na do z ze o od po pro při za to jako jak
            který která které tak jsem jeho také už jen"""
        ),
        copulas=words("být"),
    ),
    "da": Language(
        name="Danish",
        function_words=words(
            """og eller men at som der det den de en et er var har blev kan skal vil ikke i på til af for fra med om ved
            jeg du han hun vi sig også efter hvis"""
        ),
        copulas=words("være"),
    ),
    "es": Language(
        name="Spanish",
        function_words=words(
            """el la los las lo un una y o pero que si de del a al en con por para sin sobre no es son está están fue ha
            han hay se me le su sus mi como más muy este esta también cuando"""
        ),
        copulas=words("ser estar"),
        contractions={"al": "a", "del": "de"},
    ),
    "et": Language(
        name="Estonian",
        function_words=words(
            """ja või aga et kui on oli ole ei ka see seda mis kes ta ma sa me oma ning siis nii kas veel ainult
            jaoks"""
        ),
        copulas=words("olema"),
    ),
    "fi": Language(
        name="Finnish",
        function_words=words(
            """ja tai mutta että kun jos kuin on ovat oli ole olla ei en se sen tämä joka jotka mitä hän minä me he myös
            niin vain nyt jo voi kanssa mukaan"""
        ),
        copulas=words("olla"),
    ),
    "fr": Language(
        name="French",
        function_words=words(
            """le la les un une des du de et ou mais que qui si à au aux en dans sur pour par avec sans ne pas est sont
            était été a ont je tu il elle on nous vous ils se me ce cette ces son sa ses leur plus très c'est d'un d'une
            qu'il n'est"""
        ),
        copulas=words("être"),
        contractions=grouped({"à": "au aux", "de": "du des"}),
    ),
    "hr": Language(
        name="Croatian",
        function_words=words(
            """i a ili ali da ako kao je su nije bio biti će se u na za od do iz sa po to što koji koja koje ne samo još
            može"""
        ),
        copulas=words("biti"),
    ),
    "hu": Language(
        name="Hungarian",
        function_words=words(
            """a az egy és vagy de hogy ha mint nem is van volt lesz kell meg el ez ezt azt aki amely csak már még
            nagyon szerint után között nincs"""
        ),
        copulas=words("van"),
    ),
    "id": Language(
        name="Indonesian",
        function_words=words(
            """yang dan atau tetapi jika di ke dari dengan untuk pada dalam oleh ini itu tidak adalah ada akan sudah
            telah dapat saya anda kami mereka dia juga sebagai"""
        ),
        copulas=words("adalah"),
    ),
    "it": Language(
        name="Italian",
        function_words=words(
            """il lo la i gli le un una e ed o ma che se di del della dei delle a al alla da dal in nel nella con su sul
            per non è sono era ha hanno essere si mi ci come più anche questo questa suo sua molto"""
        ),
        copulas=words("essere"),
    ),
    "la": Language(
        name="Latin",
        function_words=words(
            """et ac atque aut sed ut si cum quod quae qui quam non nec est sunt esse erat in ad ab ex de per enim autem
            etiam hoc eius"""
        ),
    ),
    "nl": Language(
        name="Dutch",
        function_words=words(
            """de het een en of maar dat als dan die dit deze niet geen is zijn was wordt worden werd heeft hebben had
            kan ik je hij zij ze we wij er zich in op aan van voor met naar uit bij om over door te ook nog wel"""
        ),
        copulas=words("zijn worden"),
        separable_endings=("en", "aan"),
    ),
    "no": Language(
        name="Norwegian",
        function_words=words(
            """og eller men at å som det den de en et er var har ble kan skal vil ikke i på til av for fra med om ved
            jeg du han hun vi seg også etter hvis"""
        ),
        copulas=words("være vere"),
    ),
    "pl": Language(
        name="Polish",
        function_words=words(
            """i a lub ale oraz że czy jak nie się jest są był była być w we na do z ze o od po za dla przez przy to ten
            tym tego który która które jego już tylko może"""
        ),
        copulas=words("być"),
    ),
    "pt": Language(
        name="Portuguese",
        function_words=words(
            """o a os as um uma e ou mas que se de do da dos das em no na nos ao à com por pelo pela para não é são está
            foi tem ser eu ele ela me seu sua como mais muito este esta também"""
        ),
        copulas=words("ser estar"),
    ),
    "ro": Language(
        name="Romanian",
        function_words=words(
            """și şi sau dar că dacă să care ce un o de la în din pe cu pentru prin al a ale nu este sunt fost fi au se
            mai acest această lui"""
        ),
        copulas=words("fi"),
    ),
    "sk": Language(
        name="Slovak",
        function_words=words(
            """a aj ale alebo že sa si je sú bol bola bolo byť by nie v vo na do z zo o od po pre pri za to ako ktorý
            ktorá ktoré tak som jeho už len"""
        ),
        copulas=words("byť"),
    ),
    "sl": Language(
        name="Slovene",
        function_words=words(
            """in ali pa da če kot je so ni bil bila bo bi se v na za od do iz z po pri to ki ne tudi samo še lahko"""
        ),
        copulas=words("biti"),
    ),
    "sv": Language(
        name="Swedish",
        function_words=words(
            """och eller men att som det den de en ett är var har blev kan ska inte i på till av för från med om vid jag
            du han hon vi sig också efter när"""
        ),
        copulas=words("vara"),
    ),
    "sw": Language(
        name="Swahili",
        function_words=words(
            """na ya wa za la cha kwa katika ni si kama lakini au hii huo hiyo kuwa kwamba sana pia baada"""
        ),
    ),
    "tl": Language(
        name="Tagalog",
        function_words=words("ang ng mga sa na at ay si ni ko mo ako siya ito hindi para kung may din rin naman"),
    ),
    "tr": Language(
        name="Turkish",
        function_words=words(
            """ve veya ama bir bu şu o için ile gibi kadar sonra olarak olan değil var yok çok daha en her de da mi ne
            ben biz"""
        ),
    ),
    "vi": Language(
        name="Vietnamese",
        function_words=words(
            """và hoặc nhưng của là có không được đã sẽ các những một này cho trong với để khi từ tôi người"""
        ),
        copulas=words("là"),
    ),
    # These are told by their scripts or their accents, if at all.
    "af": Language(name="Afrikaans", copulas=words("wees")),
    "ar": Language(name="Arabic", copulas=words("كان كَان")),
    "eu": Language(name="Basque", copulas=words("izan")),
    "hi": Language(name="Hindi", copulas=words("है था")),
    "is": Language(name="Icelandic", copulas=words("vera")),
    "lt": Language(name="Lithuanian", copulas=words("būti")),
    "lv": Language(name="Latvian", copulas=words("būt")),
    "zh": Language(name="Chinese", copulas=words("是")),
    "bg": Language(name="Bulgarian", copulas=words("съм")),
    "el": Language(name="Greek", copulas=words("είμαι")),
    "ru": Language(name="Russian", copulas=words("быть")),
    "uk": Language(name="Ukrainian", copulas=words("бути")),
}
