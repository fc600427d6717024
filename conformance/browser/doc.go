// Package browser tests the page of `purlin graph` in headless Chromium, which must be on
// the PATH. With -screenshots DIR the tests leave pictures of what they saw.
package browser
