/** Splits a query into lower-case words. */
exports.words = (query) => query.toLowerCase().split(/\s+/).filter(Boolean);

exports.rank = (titles, word) => titles.toSorted((a, b) => b.includes(word) - a.includes(word));
