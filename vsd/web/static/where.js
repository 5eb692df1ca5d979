// A scope as the API takes it, and in words. A prefix marks the filters of a comparison's other side.

const MOST_VALUES_NAMED = 3;

const quoted = (value) => `"${String(value).replaceAll('"', '""')}"`;

export const anyOf = (field, values) => `${quoted(field)}:(${values.map(quoted).join(" OR ")})`;

/** The filters that were ticked or given as ranges, as [name, field, sign, value]. */
export function filtersOf(state, prefix = "") {
  return Object.entries(state).flatMap(([name, value]) => {
    const found = name.startsWith(prefix) && name.slice(prefix.length).match(/^(in|from|to)\.(.+)/);
    return found && value ? [[name, found[2], found[1], value]] : [];
  });
}

/** The `where` that a scope's filters come to, if it has any. */
export function whereOf(scope) {
  const conditions = filtersOf(scope).map(([, field, sign, value]) =>
    (sign === "in" ? anyOf(field, value) : `${quoted(field)}:${sign === "from" ? ">=" : "<="}${value}`));
  const where = conditions.length ? [...conditions, scope.where && `(${scope.where})`].filter(Boolean).join(" AND ") : scope.where;
  return where && scope.not ? `NOT (${where})` : where;
}

/** The documents that a scope's filters leave out. */
export const restOf = (scope) => ({ ...scope, not: scope.not ? undefined : 1 });

/** Each filter as [name, words]. */
export function filtersInWords(scope) {
  const named = filtersOf(scope).map(([name, field, sign, value]) => {
    if (sign !== "in") return [name, `${field} ${sign} ${value}`];
    const values = value.map((each) => (field === "file" ? each.split(/[\\/]/).slice(-2).join("/") : each));
    return [name, `${field}: ${values.length > MOST_VALUES_NAMED ? `${values.length} values` : values.join(" or ")}`];
  });
  return scope.where ? [...named, ["where", scope.where]] : named;
}

/** Such as "all but party: Whig, year to 1850", or "" for a scope with no filter. */
export function inWords(scope) {
  const words = filtersInWords(scope).map(([, text]) => text).join(", ");
  return words && scope.not ? `all but ${words}` : words;
}
