// Keeps what is typed into a part marked data-keep in this browser, until it is sent or discarded, or for a day.
const KEPT_MS = 24 * 3600_000;
const PREFIX = "typed:";
const { user } = document.body.dataset;
const keyOf = (name) => `${PREFIX}${user}:${name}`;
const read = (key) => JSON.parse(localStorage.getItem(key)) ?? {};
const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));

for (const key of keys()) if (Date.now() - read(key).at > KEPT_MS) localStorage.removeItem(key);

// The address names what has just been sent. It is taken out, so that a reload does not drop what is typed next.
const address = new URL(location.href);
if (address.searchParams.has("sent")) {
  localStorage.removeItem(keyOf(address.searchParams.get("sent")));
  address.searchParams.delete("sent");
  history.replaceState(null, "", address);
}

for (const part of document.querySelectorAll("[data-keep]")) {
  const key = keyOf(part.dataset.keep);
  const fields = [
    ...part.querySelectorAll("textarea, input:not([type=hidden], [type=checkbox]), .field select, .column select"),
  ];
  const save = (field) =>
    localStorage.setItem(
      key,
      JSON.stringify({ at: Date.now(), values: { ...read(key).values, [field.name]: field.value } }),
    );
  part.addEventListener("input", ({ target }) => fields.includes(target) && save(target));
  part.querySelector("[data-discard]")?.addEventListener("click", () => localStorage.removeItem(key));

  const { values = {} } = read(key);
  for (const field of fields) {
    // After a refusal the server gives the text back, with any secret overwritten.
    if ((field.dataset.returned ?? part.dataset.returned) !== undefined) save(field);
    else if (field.name in values && values[field.name] !== field.value) {
      field.value = values[field.name];
      field.closest("details")?.setAttribute("open", "");
      for (const shown of [part, field.closest("label"), part.querySelector("[data-restored]")])
        shown?.removeAttribute("hidden");
    }
  }
}

document.querySelector('form[action="/review/logout"]')?.addEventListener("submit", () => {
  for (const key of keys()) if (key.startsWith(keyOf(""))) localStorage.removeItem(key);
});
