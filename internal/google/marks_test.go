package google_test

import "testing"

// A program that set a field before the project marked it must not now clear it.
func TestAFieldMarkedOutputOnlyIsLeftAlone(t *testing.T) {
	const inputs = `{"name":"logs","website":{"mainPageSuffix":"index.html","notFoundPage":"404.html"}}`
	before := scripted(t, replay(inputs, "", inputs)).declare("storage/v1:Bucket", "logs").up(inputs)

	marked := withQuirks(t, "storage", "types: {Bucket: {outputOnly: [website.notFoundPage]}}")
	w := scripted(t, func(call) reply { return ok(inputs) }, marked)
	after := w.declare("storage/v1:Bucket", "logs")
	after.state = before.state
	after.up(inputs)
	w.wantWrites()
}
