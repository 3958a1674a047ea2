// Filters the findings that the page already holds. It never makes markup from text.

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((element) => (element instanceof type ? [element] : []));
}

/** @param {HTMLButtonElement} button */
function switchThemes(button) {
  const root = document.documentElement;
  button.hidden = false;
  button.addEventListener("click", () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? preferred) === "dark" ? "light" : "dark";
  });
}

/** @param {HTMLFormElement} form */
function filterFindings(form) {
  const [search] = all("#search", HTMLInputElement);
  const [rule] = all("#rule", HTMLSelectElement);
  const [status] = all("#shown", HTMLElement);
  const groups = all("[name=group]", HTMLInputElement);
  const sources = all("a.source", SVGAElement);
  const arcs = new Map(all("a.arc", SVGAElement).map((arc) => [arc.href.baseVal.slice(1), arc]));
  const cards = all(".finding", HTMLDetailsElement).map((element) => ({ element, text: searchable(element.textContent) }));
  /** @type {SVGAElement | undefined} */
  let chosen;

  function apply() {
    const words = searchable(search.value).split(/\s+/);
    const wanted = groups.filter((box) => box.checked).map((box) => box.value);
    let shown = 0;
    for (const { element, text } of cards) {
      const { group = "", sources = "" } = element.dataset;
      const matches =
        wanted.includes(group) &&
        (rule.value === "" || rule.value === element.dataset.rule) &&
        (!chosen || sources.split(" ").includes(chosen.dataset.source ?? "")) &&
        words.every((word) => text.includes(word));
      element.hidden = !matches;
      arcs.get(element.id)?.classList.toggle("filtered", !matches);
      shown += Number(matches);
    }
    sources.forEach((source) => source.setAttribute("aria-current", String(source === chosen)));
    status.textContent = `${shown} of ${cards.length} shown${chosen ? `, for ${chosen.dataset.name}` : ""}`;
  }

  function showAll() {
    search.value = rule.value = "";
    groups.forEach((box) => (box.checked = true));
    chosen = undefined;
    apply();
  }

  /** @param {string} id */
  function reveal(id) {
    const card = cards.find(({ element }) => element.id === id)?.element;
    if (card) {
      if (card.hidden) showAll();
      card.open = true;
      card.querySelector("summary")?.focus();
    }
  }

  form.addEventListener("input", apply);
  form.addEventListener("reset", showAll);
  form.addEventListener("submit", (event) => event.preventDefault());
  for (const source of sources) {
    source.addEventListener("click", () => {
      chosen = chosen === source ? undefined : source;
      apply();
    });
  }
  arcs.forEach((arc, id) => arc.addEventListener("click", () => reveal(id)));
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") {
      showAll();
    } else if (event.key === "/" && event.target !== search) {
      event.preventDefault();
      search.focus();
    }
  });
  form.hidden = false;
  apply();
  reveal(location.hash.slice(1));
}

/**
 * Lets a name be found as a stack trace spells it, with slashes.
 * @param {string | null} text
 * @returns {string}
 */
function searchable(text) {
  return (text ?? "").toLowerCase().replaceAll("/", ".");
}

all("#theme", HTMLButtonElement).forEach(switchThemes);
all("#filters", HTMLFormElement).forEach(filterFindings);
