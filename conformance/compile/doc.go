// Package compile generates every type of the catalog into one project, as
// `purlin add` would, and builds the result. It holds tests only.
package compile
