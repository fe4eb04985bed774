"""The collapsed Gibbs sampler for words and links."""
