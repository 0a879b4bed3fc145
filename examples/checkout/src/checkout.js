exports.checkout = (cart, charge) => {
  charge(cart.reduce((sum, { price }) => sum + price, 0));
  return { cart };
};
