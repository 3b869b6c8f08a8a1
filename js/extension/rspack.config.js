// The default ids depend on where the checkout is, and the build must be the same everywhere.
module.exports = { optimization: { moduleIds: "natural", chunkIds: "natural" } };
