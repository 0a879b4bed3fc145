/** Adds up the prices of a cart, in cents. */
exports.total = (items) => items.reduce((sum, { cents }) => sum + cents, 0);

/** Takes a percentage off an amount, rounding in the customer's favour. */
exports.discount = (cents, percent) => Math.floor((cents * (100 - percent)) / 100);
