// What-if edits and filters are one list of steps in the link; the other end is analysis/editing/steps.py.

export const isFilter = (step) => String(step?.[0]).startsWith("filter_");

export function parseSteps(text) {
  try {
    const steps = JSON.parse(text || "[]");
    return Array.isArray(steps) ? steps : [];
  } catch {
    return [];
  }
}

/** The steps that define the analyzed graph, without the filters that only hide. */
export function getAnalyzedSteps(link) {
  const steps = parseSteps(link.edits);
  return [...steps.filter((step) => !isFilter(step)), ...(link.filters === "analyze" ? steps.filter(isFilter) : [])];
}
