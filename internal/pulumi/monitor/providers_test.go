package monitor

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/provider/builtin"
	"github.com/purlin-iac/purlin/internal/provider/dialect"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestFunctionsGetTheSettingsThatResourcesDo(t *testing.T) {
	config, err := value.ParseJSON(
		[]byte(`{"google-native:project":"old","google-native:zone":"z","google:project":"new","shop:project":"other"}`))
	if err != nil {
		t.Fatal(err)
	}
	google := dialect.Prefixed{Prefixes: builtin.Registry().Find(schema.Google).Settings.Prefixes}
	r := &run{Options: Options{Dialects: dialect.Set{schema.Google: google}, Info: goal.Info{Config: config.Fields()}}}
	if got, err := r.settings(schema.Google, nil); err != nil || string(got.Value().JSON()) != `{"project":"new","zone":"z"}` {
		t.Errorf("got %v and %v", got, err)
	}
}
