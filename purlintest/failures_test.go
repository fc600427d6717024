package purlintest_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/purlintest"
)

// recorder keeps failures from the real test.
type recorder struct {
	testing.TB
	said string
}

func (r *recorder) Errorf(format string, operands ...any) { r.said += fmt.Sprintf(format, operands...) }

func (r *recorder) Fatalf(format string, operands ...any) {
	r.Errorf(format, operands...)
	runtime.Goexit()
}

func (r *recorder) failureOf(test func()) string {
	r.said = ""
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		test()
	}()
	<-ended
	return r.said
}

func TestEveryAssertionCanFail(t *testing.T) {
	t.Parallel()
	r := &recorder{TB: t}
	var s *purlintest.Stack
	var moving purlintest.Plan
	if said := r.failureOf(func() {
		s = purlintest.New(r, purlintest.Options{})
		s.Config["keyed"], s.Secrets["key"] = "true", "hunter2"
		s.Up(buckets)
		s.Config["location"] = "EU"
		moving = s.Preview(buckets)
		delete(s.Config, "location")
	}); said != "" {
		t.Fatal(said)
	}
	broken := func(*purlin.Context) error { return errors.New("broken") }
	refuse := func(bucketValue) error { return errors.New("too open") }
	const shownChange = `location: "US" → "EU"`
	for name, tc := range map[string]struct {
		test func()
		want []string
	}{
		"wrong action": {func() { moving.Want(purlintest.Actions{"logs": auto.Update}) },
			[]string{"Bucket::logs: the plan has replace, want update", shownChange}},
		"unlisted change":   {func() { moving.Want(nil) }, []string{"has replace, want same", shownChange}},
		"one of many":       {func() { moving.Want(purlintest.Actions{"*": auto.Replace}) }, []string{"assets: the plan has same"}},
		"mistyped pattern":  {func() { moving.Want(purlintest.Actions{"logs": auto.Replace, "asets": auto.Same}) }, []string{`matches "asets"`}},
		"forbidden":         {func() { moving.Forbid(auto.Replace) }, []string{"logs: the plan is to replace it", shownChange}},
		"forbidden second":  {func() { moving.Forbid(auto.Delete, auto.Replace) }, []string{"forbidden"}},
		"no such step":      {func() { moving.Step("x") }, []string{`no resource matches "x"`, shownChange}},
		"ambiguous":         {func() { s.Resource("*") }, []string{"more than one", "Bucket::logs", "Bucket::assets"}},
		"check refuses":     {func() { purlintest.Each(s, "*", refuse) }, []string{"assets: too open", "logs: too open", `"key": "[secret]"`}},
		"nothing to check":  {func() { purlintest.Each(s, "storage/v1:Buket", refuse) }, []string{"no resource matches", "Bucket::logs"}},
		"wrong fields":      {func() { purlintest.Fields[int](s, "logs") }, []string{"is no int"}},
		"no such output":    {func() { purlintest.Output[int](s, "cont") }, []string{`no output "cont"`, `"count"`}},
		"wrong output":      {func() { purlintest.Output[int](s, "key") }, []string{`output "key" is no int`}},
		"no error":          {func() { _ = s.UpFails(buckets, "broken") }, []string{"Up succeeded"}},
		"other error":       {func() { _ = s.UpFails(broken, "quota") }, []string{`not with "quota"`, "broken"}},
		"Up fails":          {func() { s.Up(broken) }, []string{"Up failed", "broken"}},
		"Preview fails":     {func() { s.Preview(broken) }, []string{"Preview failed", "broken"}},
		"nothing to delete": {func() { s.Sibling("new").Destroy() }, []string{"Destroy failed"}},
		"idle edit":         {func() { s.EditInCloud("logs", "lables", nil) }, []string{"changes nothing"}},
		"no cluster": {
			func() { s.Preview(func(ctx *purlin.Context) error { return configMap(ctx) }) },
			[]string{`"settings"`, "set Kubernetes: true in purlintest.Options"},
		},
	} {
		said := r.failureOf(tc.test)
		for _, want := range tc.want {
			if !strings.Contains(said, want) || strings.Contains(said, "hunter2") {
				t.Errorf("%s: want %q and no secret in:\n%s", name, want, said)
			}
		}
	}
}
