const assert = require('node:assert/strict');
const { test } = require('node:test');
const { checkout } = require('../src/checkout');

const cart = [{ price: 300 }, { price: 450 }];

test('the total is the sum of the prices', (t) => {
  const charge = t.mock.fn(() => true);
  checkout(cart, charge);
  assert.deepEqual(charge.mock.calls[0].arguments, [750]);
});

test('an accepted card empties the cart', () => {
  assert.deepEqual(
    checkout(cart, () => true),
    { paid: true, cart: [] },
  );
});

test('a declined card keeps the cart', () => {
  assert.deepEqual(
    checkout(cart, () => false),
    { paid: false, cart },
  );
});
