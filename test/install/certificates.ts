// Mocha loads this first. The other tests' set-up drops the variable, which npm needs behind some proxies.
export const { NODE_EXTRA_CA_CERTS } = process.env;
