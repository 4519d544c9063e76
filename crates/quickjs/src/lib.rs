//! QuickJS-ng as an instrumented shell, ready to embed.
