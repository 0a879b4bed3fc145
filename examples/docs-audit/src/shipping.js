/** Gives the price of sending a parcel, in cents. */
exports.postage = (grams) => 350 + Math.ceil(grams / 500) * 120;
