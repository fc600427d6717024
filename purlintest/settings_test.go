package purlintest_test

import (
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/purlintest"
)

// fatalNoter keeps the message that would have ended a test.
type fatalNoter struct {
	testing.TB
	message string
}

func (f *fatalNoter) Fatalf(format string, args ...any) { f.message = fmt.Sprintf(format, args...) }

func TestARealStacksSettings(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"go.mod":      "module shop\n",
		"purlin.yaml": "name: shop\nconfig: {team: data, location: EU, ports: [80, 443]}\n",
		"purlin.prod.yaml": "allowDataLoss: [logs]\nconfig:\n  location: ASIA\n  keyed: true\n  key: !secret AAAA\n" +
			"  google:project: shop-prod\n  google:credentials: !secret AAAA\n  kubernetes:context: prod\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	noter := &fatalNoter{TB: t}
	purlintest.New(noter, purlintest.Options{Settings: "prd"})
	if !strings.Contains(noter.message, "no file purlin.prd.yaml; its stacks are [prod]") {
		t.Errorf("a mistyped stack: %q", noter.message)
	}
	purlintest.New(noter, purlintest.Options{Settings: "prod"}).Auto(buckets)
	if !strings.Contains(noter.message, `stack.Secrets["key"]`) {
		t.Errorf("a missing secret: %q", noter.message)
	}

	stack := purlintest.New(t, purlintest.Options{Settings: "prod"})
	want := map[string]string{"team": "data", "location": "ASIA", "keyed": "true", "ports": `["80","443"]`, "google:project": "shop-prod"}
	if !maps.Equal(stack.Config, want) {
		t.Errorf("got %v", stack.Config)
	}
	stack.Secrets["key"] = "made-up"
	stack.Up(func(ctx *purlin.Context) error {
		ctx.Export("port", purlin.Config(ctx, "ports", []int{0, 0})[1])
		return buckets(ctx)
	})
	if purlintest.Fields[bucketValue](stack, "logs").Labels["team"] != "data" || purlintest.Output[int](stack, "port") != 443 {
		t.Error("the settings did not reach the program")
	}
	if _, err := os.Stat(".purlin"); err == nil {
		t.Error("the test wrote into the project")
	}
}
