// Package outside checks that the built binary alone gives a project all that auto and
// purlintest need: in a folder outside the checkout, with no module proxy.
package outside
