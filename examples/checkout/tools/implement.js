// Stands in for a coding agent. It forgets declined cards until its feedback names that test.
const { readFileSync, writeFileSync } = require('node:fs');

const told = readFileSync(process.env.PAWL_FEEDBACK, 'utf8').includes('declined card');

writeFileSync(
  'src/checkout.js',
  `exports.checkout = (cart, charge) => {
  const paid = charge(cart.reduce((sum, { price }) => sum + price, 0));
  return { paid, cart: ${told ? 'paid ? [] : cart' : '[]'} };
};
`,
);
