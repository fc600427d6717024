package e2e

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"strings"

	"github.com/purlin-iac/purlin/internal/plan"
)

func savedPlanApplies(p *project) {
	const password = "hunter2-saved"
	encoded := base64.StdEncoding.EncodeToString([]byte(password))
	declare := func(p *project, text string) *project {
		return p.declares(item{Kind: "bucket", Name: "logs"}, item{Kind: "password", Name: "password"},
			item{Kind: "secret", Name: "saved", Text: text, Uses: "password"}, namedBucket("left-out", ""))
	}
	file := filepath.Join(p.t.TempDir(), "plan.json")
	shown := declare(p, password).ok("preview", "--json", "--out", file, "--exclude", "left-out").omits(password, encoded)
	result{t: p.t, stdout: read(p.t, file)}.omits(password, encoded)

	elsewhere := p.checkout()
	declare(elsewhere, "hunter3-saved").refuses("--plan", file).says("stale", `Secret "saved"`).omits("hunter", encoded)
	declare(elsewhere, password).ok("up", "--yes", "--plan", file)
	p.hasBuckets(shown.event("plan", "logs").Get("inputs", "name").Text())
	has(p.t, p.inCluster("plans/secrets/"+shown.event("plan", "saved").Get("inputs", "metadata", "name").Text()), "data.text", `"`+encoded+`"`)
	elsewhere.refuses("--plan", file).says("stale", "the stack has changed")
}

func stalePlansAreRefused(p *project) {
	t := p.t
	p.declares(namedBucket("edited", "a"), namedBucket("quiet", "a")).applies(plan.Summary{Create: 2})
	planned := []item{namedBucket("edited", "b"), namedBucket("quiet", "a"), namedBucket("new", "a")}
	file := filepath.Join(t.TempDir(), "plan.json")
	p.declares(planned...).ok("preview", "--out", file)

	p.declares(namedBucket("edited", "c"), planned[1], planned[2]).refuses("--plan", file).says("stale", `"edited"`, "labels.team")
	p.declares(planned[0], planned[2]).refuses("--plan", file).says("stale", `"quiet"`)
	p.declares(planned...)
	for _, name := range []string{"edited", "quiet"} {
		must(t, p.google.Edit("b/"+name, map[string]any{"labels.team": "by-hand"}))
		p.refuses("--plan", file).says("stale", `"`+name+`"`)
		must(t, p.google.Edit("b/"+name, map[string]any{"labels.team": "a"}))
	}
	regenerated := p.checkout()
	regenerated.ok("add", "--facts-only", "pubsub/v1:Topic")
	regenerated.refuses("--plan", file).says("stale", "gen folder")
	p.ok("stack", "new", "other")
	p.refuses("--plan", file, "--stack", "other").says(`for stack "dev"`)

	whole, damaged := read(t, file), filepath.Join(t.TempDir(), "damaged.json")
	for text, says := range map[string]string{
		whole[:len(whole)/2]: "not a whole saved plan", "": "not a whole saved plan",
		strings.Replace(whole, `"format": 1`, `"format": 99`, 1): "upgrade Purlin",
	} {
		must(t, os.WriteFile(damaged, []byte(text), 0o600))
		p.refuses("--plan", damaged).says(says)
	}

	// No refusal has spoilt the plan.
	p.applies(plan.Summary{Create: 1, Update: 1}, "--plan", file)
	has(t, p.bucket("edited"), "labels.team", `"b"`)
}
