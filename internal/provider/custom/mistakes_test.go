package custom_test

import (
	"testing"

	"github.com/purlin-iac/purlin"
)

// inert has the handlers of a type that is refused before any runs.
type inert struct{}

func (*inert) Create(*purlin.Call) error { panic("called") }
func (*inert) Read(*purlin.Call) error   { panic("called") }
func (*inert) Delete(*purlin.Call) error { panic("called") }

type identified struct {
	inert
	Name string `resource:"id"`
}

type (
	noID     struct{ inert }
	misspelt struct {
		identified
		Key string `resource:"secert"`
	}
	withInput struct {
		identified
		Host purlin.Input[string]
	}
	hiddenTag struct {
		identified
		Token string `json:"-" resource:"config,secret"`
	}
	embeddedTag struct {
		identified
		Login `resource:"secret"`
	}
	wrongUpdate struct{ identified }
	readsACopy  struct{ identified }
	first       struct{ identified }
	second      struct{ identified }
)

func (*wrongUpdate) Update(*purlin.Call) error { return nil }
func (readsACopy) Read(*purlin.Call) error     { return nil }

var _ = purlin.Define[first]("test:Twice")

var badTypes = map[string]func(*purlin.Context) error{
	"no field identifies the object":   declaring(purlin.Define[noID]("test:NoID"), noID{}),
	`its tag has the word "secert"`:    declaring(purlin.Define[misspelt]("test:Misspelt"), misspelt{}),
	"give it an Output with purlin.Se": declaring(purlin.Define[withInput]("test:WithInput"), withInput{}),
	"old *wrongUpdate) error":          declaring(purlin.Define[wrongUpdate]("test:WrongUpdate"), wrongUpdate{}),
	"Read has a value receiver":        declaring(purlin.Define[readsACopy]("test:ReadsACopy"), readsACopy{}),
	"and is unexported or tagged":      declaring(purlin.Define[hiddenTag]("test:HiddenTag"), hiddenTag{}),
	"cannot have a resource tag":       declaring(purlin.Define[embeddedTag]("test:EmbeddedTag"), embeddedTag{}),
	"MODULE:Name":                      declaring(purlin.Define[first]("First"), first{}),
	"that name is defined at":          declaring(purlin.Define[second]("test:Twice"), second{}),
	"in a package-level variable": func(ctx *purlin.Context) error {
		return declaring(purlin.Define[first]("test:Late"), first{})(ctx)
	},
}

func TestMistakesAreRefusedBeforeAnyHandlerRuns(t *testing.T) {
	stack := newStack(t)
	for want, program := range badTypes {
		_ = stack.UpFails(program, want)
	}
	var elsewhere Record
	for want, program := range map[string]func(*purlin.Context) error{
		"name: it is a part of the id, and is empty": declaring(records, Record{Zone: "z"}),
		"length: the field is tagged output":         declaring(records, Record{Length: 1}),
		"apiToken: the field is tagged config":       declaring(records, Record{APIToken: "x"}),
		"cache: the field is not kept in state":      declaring(records, Record{cache: 1}),
		"purlin.Set is given something other":        declaring(records, www("a"), purlin.Set(&elsewhere.Value, purlin.String("b"))),
		"Set applies only to": func(ctx *purlin.Context) error {
			_, err := purlin.NewRandomID(ctx, "id", nil, purlin.Set(&elsewhere.Value, purlin.String("b")))
			return err
		},
		"and its value is secret": func(ctx *purlin.Context) error {
			args := www("a")
			_, err := records.New(ctx, "it", &args, purlin.Set(&args.Name, purlin.Secret(purlin.String("hidden"))))
			return err
		},
	} {
		_ = stack.UpFails(program, want)
	}
	if len(service.calls) > 0 {
		t.Errorf("handlers ran: %v", service.calls)
	}
}
