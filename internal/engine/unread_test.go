package engine_test

import (
	"context"
	"strings"
	"testing"

	"github.com/purlin-iac/purlin/internal/engine"
	"github.com/purlin-iac/purlin/internal/goal"
	"github.com/purlin-iac/purlin/internal/plan"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestUnreadSettings(t *testing.T) {
	type keys = map[string]bool
	inSource := func(asked, quoted keys) func() goal.SourceKeys {
		return func() goal.SourceKeys { return goal.SourceKeys{Asked: asked, Quoted: quoted} }
	}
	tenants := keys{"tenants": false}
	for name, c := range map[string]struct {
		set           string
		use           goal.SettingUse
		stops, warned string
	}{
		"all is read": {set: "tenants fake:zone allowDataLoss", use: goal.SettingUse{Asked: tenants}},
		"a near miss": {
			set: "tenant", use: goal.SettingUse{Asked: tenants}, stops: `but does read "tenants"`,
		},
		"under the project's name": {
			set: "test:tenants", use: goal.SettingUse{Asked: tenants}, stops: "config test:tenants",
		},
		"beside the real one": {
			set: "tenant tenants", use: goal.SettingUse{Asked: tenants}, warned: `does not read the setting "tenant"`,
		},
		"unlike any": {set: "color", use: goal.SettingUse{Asked: keys{}}, warned: `"color"`},
		"read in a callback": {
			set: "tenant", use: goal.SettingUse{Asked: tenants, Source: inSource(keys{"tenant": false}, nil)},
		},
		"mistyped for a callback": {
			set: "tenant", use: goal.SettingUse{Asked: keys{}, Source: inSource(tenants, nil)}, stops: `"tenants"`,
		},
		"a program that cannot tell": {
			set: "tenant color", use: goal.SettingUse{Source: inSource(tenants, nil)}, stops: `"tenants"`,
		},
		"which may read it after all": {
			set: "tenant color", use: goal.SettingUse{Source: inSource(tenants, keys{"tenant": true})}, warned: `is "tenant" meant`,
		},
		"and has no source": {set: "tenant"},
		"a secret in clear": {
			set: "pin", use: goal.SettingUse{Asked: keys{"pin": true}, Source: inSource(nil, nil)}, warned: "stored in clear",
		},
		"a secret that is not in file": {set: "pin", use: goal.SettingUse{Asked: keys{"pin": true}}},
	} {
		t.Run(name, func(t *testing.T) {
			w := worldWith(t, script{declare("shared"), declare("north")})
			stack, config := w.stack(8), value.Object{}
			for key := range strings.FieldsSeq(c.set) {
				config[key] = value.String("a")
			}
			if !config[goal.AllowDataLoss].IsNull() {
				config[goal.AllowDataLoss] = value.List()
			}
			stack.Config = func() (value.Object, error) { return config, nil }
			var warnings []string
			w.calls = nil
			_, err := stack.Apply(t.Context(), engine.Request{
				Mode: plan.Up, Show: func(p *plan.Plan) { warnings = p.Warnings },
				Program: programFunc(func(ctx context.Context, m goal.Monitor) error {
					defer m.Settings(c.use)
					return script{declare("shared")}.Run(ctx, goal.Info{}, m)
				}),
			})
			if c.stops != "" {
				if wantError(t, err, c.stops); w.story() != "" {
					t.Errorf("the run went on to %s", w.story())
				}
				return
			}
			if err != nil || w.story() != "delete north" {
				t.Errorf("the run did %q, and ended with %v", w.story(), err)
			}
			if c.warned == "" {
				wantLines(t, warnings)
			} else {
				wantLines(t, warnings, c.warned)
			}
		})
	}
}
