// Has Pi load its loader, which it does once for all extensions together.
module.exports = () => {};
