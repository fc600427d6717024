// Package manual tests the README and the pages under docs/ against the product, so that a reader
// can paste what they show. Every link must resolve, and every fenced block is compiled, run,
// parsed or marked as unchecked; docs/testing.md gives the marks. It does not judge prose.
package manual
