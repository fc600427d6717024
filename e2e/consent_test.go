package e2e

import (
	"path/filepath"
	"testing"

	"github.com/purlin-iac/purlin/internal/google/emulator"
	"github.com/purlin-iac/purlin/internal/plan"
)

// newDataProject has a bucket in $LOCATION, beside a topic that is added by $MORE.
func newDataProject(t *testing.T, name string) *project {
	t.Helper()
	p := newProject(t, name, emulator.Options{}, "storage/v1:Bucket", "pubsub/v1:Topic")
	p.write("main.go", `package main
import ("os"; "github.com/purlin-iac/purlin"; storage "`+name+`/gen/google/storage/v1"; pubsub "`+name+`/gen/google/pubsub/v1")
func main() { purlin.Run(func(ctx *purlin.Context) error {
	storage.NewBucket(ctx, "logs", &storage.BucketArgs{Location: purlin.String(os.Getenv("LOCATION"))})
	storage.NewBucket(ctx, "cache", &storage.BucketArgs{Location: purlin.String(os.Getenv("LOCATION"))}, purlin.Disposable())
	if os.Getenv("MORE") != "" { pubsub.NewTopic(ctx, "more", nil) }
	return nil
}) }`)
	p.env["LOCATION"] = "US"
	p.up(plan.Summary{Create: 2})
	return p
}

func TestConsent(t *testing.T) {
	t.Parallel()
	p := newDataProject(t, "consent")
	p.env["LOCATION"], p.env["MORE"] = "EU", "1"
	p.refuses().says(`Bucket "logs"`, "--allow-data-loss logs").omits("--allow-data-loss cache", "Stopped with")
	p.refuses("--allow-data-loss", "lgos").says(`"lgos", which matches no step`)

	for _, format := range []string{"text", "markdown"} {
		p.ok("preview", "--format", format).says("Data that is lost for good", `Bucket "logs"  needs consent`)
	}
	p.ok("graph", "--preview").says("replace, data loss")
	shown := p.ok("preview", "--json")
	has(t, shown.event("plan", "logs"), "needsConsent", "true", "dataLoss", `"the replacement destroys the data that it holds"`)
	has(t, shown.event("plan", "cache"), "needsConsent", "null")

	file := filepath.Join(t.TempDir(), "plan.json")
	p.ok("preview", "--out", file)
	p.refuses("--plan", file).says("needs consent")
	p.ok("preview", "--out", file, "--allow-data-loss", "logs").omits("needs consent")
	p.applies(plan.Summary{Create: 1, Replace: 2}, "--plan", file)

	p.env["LOCATION"] = "ASIA"
	p.write("purlin.dev.yaml", "allowDataLoss:\n  - storage/v1:Bucket::logs\n")
	p.applies(plan.Summary{Replace: 2}).omits("spent")
	p.ok("preview").says("is spent")
	p.write("purlin.dev.yaml", "config: {}\n")

	askForConsent(p)
	p.ok("destroy", "--yes").says("Data that is lost for good", `Bucket "logs"`).omits("needs consent")
}

func TestAStackStaysWhereItIs(t *testing.T) {
	t.Parallel()
	p := newDataProject(t, "home")
	p.env["MORE"], p.env["GOOGLE_PROJECT"] = "1", "other"
	p.applies(plan.Summary{Create: 1}).says(`the environment's project is \"other\"`, "projects/acme/topics/more").omits("projects/other")

	home := p.env["PURLIN_GOOGLE_ENDPOINT"]
	p.env["PURLIN_GOOGLE_ENDPOINT"] = home + "/moved"
	for _, command := range [][]string{
		{"preview"}, {"up", "--yes"}, {"refresh", "--yes"}, {"destroy", "--yes"}, {"import", "pubsub/v1:Topic", "t", "t"},
	} {
		p.fails(command...).says("the stack lives on " + home + ", and")
	}
	p.ok("stack", "endpoint", home+"/moved")
	p.env["PURLIN_GOOGLE_ENDPOINT"] = home + "/"
	p.fails("preview").says("the stack lives on " + home + "/moved")
	p.ok("stack", "endpoint", home)
	p.ok("preview", "--expect-no-changes")

	// Without a terminal, refresh accepts drift but forgets nothing.
	must(t, p.google.Remove("projects/acme/topics/"+filepath.Base(p.only("topics").Get("name").Text())))
	p.fails("refresh").says("would forget 1 resource")
	p.does(plan.Summary{Delete: 1}, "refresh", "--yes")
}
