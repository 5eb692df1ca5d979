// Text that has been typed into a field and not yet sent. It is put back when the field is drawn again.

const drafts = new Map();
const keyOf = (input) => `${input.id} ${input.defaultValue}`;

export function restoreDrafts() {
  for (const input of document.querySelectorAll("header input, main input[id]")) {
    if (drafts.has(keyOf(input)) && input.value === input.defaultValue) input.value = drafts.get(keyOf(input));
  }
}

document.addEventListener("input", ({ target }) => drafts.set(keyOf(target), target.value));
document.addEventListener("submit", ({ target }) => [...target.elements].forEach((input) => drafts.delete(keyOf(input))), true);
