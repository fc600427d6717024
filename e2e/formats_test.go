package e2e

import (
	"archive/zip"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

// Every later release must run this project as it is: its purlin.yaml, settings, gen
// folder, copy of the runtime, state and saved plan are all of version 1. Never write it
// anew; add another for a new version. The key in it guards nothing else.
const frozenProject = "testdata/format1-project.zip"

func TestAProjectOfTheFirstFormats(t *testing.T) {
	t.Parallel()
	p := newProject(t, "unused", emulator.Options{})
	frozen, err := zip.OpenReader(frozenProject)
	must(t, err)
	defer frozen.Close()
	p.dir = t.TempDir()
	must(t, os.CopyFS(p.dir, frozen))
	p.env["PURLIN_KEY_FILE"] = filepath.Join(p.dir, "test-only-key.txt")

	p.does(plan.Summary{Create: 2}, "up", "--plan", "plan.json", "--yes")
	has(t, p.only("topics"), "labels", `{"release":"1.10","token":"fixture-token"}`)
	has(t, p.only("subscriptions"), "ackDeadlineSeconds", "20")
	p.ok("output", "--show-secrets").says("shout: FIXTURE-TOKEN", "/topics/events", "found: false")

	// With these the runtime has sent every kind of message that a sound program sends.
	p.useCluster("format1")
	p.ok("config", "set", "more", "true")
	p.does(plan.Summary{Create: 1}, "up", "--yes").says("the token is").omits("fixture-token")
	p.ok("output").says("found: true", "read: 1.10")
	p.ok("add", "--facts-only", "--again")

	const records = "gen/google/pubsub/v1/"
	version := regexp.MustCompile(`("format"|version): ?1\b`)
	for file, args := range map[string][]string{
		"purlin.yaml":                  {"config", "list"},
		"purlin.dev.yaml":              {"config", "list"},
		"plan.json":                    {"up", "--yes", "--plan", "plan.json"},
		records + "purlin-schema.json": {"preview"},
		records + "purlin-names.json":  {"add", "--facts-only", "--again"},
	} {
		text := read(t, filepath.Join(p.dir, file))
		p.write(file, version.ReplaceAllString(text, "$1: 99"))
		p.fails(args...).says(filepath.Base(file), "format 99", "upgrade Purlin")
		p.write(file, text)
	}
}
