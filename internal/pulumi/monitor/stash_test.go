package monitor_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/provider/stash"
	"github.com/purlin-iac/purlin/internal/pulumi/property"
	"github.com/purlin-iac/purlin/internal/value"
)

func stashing(inputs string, replaceOn ...string) func(*client) {
	return func(c *client) {
		answer, err := c.rpc.RegisterResource(c.Context(), &request{
			Type: stash.Type, Name: "kept", Custom: true, Object: c.wire(inputs), ReplaceOnChanges: replaceOn,
			AcceptSecrets: true, SupportsPartialValues: true, SupportsResultReporting: true,
		})
		c.must(err)
		c.exports = c.decoded(answer.GetObject())
	}
}

func TestAStashKeepsItsFirstValue(t *testing.T) {
	s := newStack(t)
	s.wantValue(s.settle(stashing(`{"input":["one"]}`)).Value(), `{"input":["one"],"output":["one"]}`)
	s.wantValue(s.settle(stashing(`{"input":{"$secret":["one"]}}`)).Value(), `{"input":{"$secret":["one"]},"output":{"$secret":["one"]}}`)
	s.wantValue(s.settle(stashing(`{"input":2}`))["output"], `{"$secret":["one"]}`)
	s.wantValue(s.settle(stashing(`{"input":3}`, "input")).Value(), `{"input":3,"output":3}`)

	asset := property.Tagged(property.Asset, value.Object{"text": value.String("hello")}).String()
	s.wantValue(s.settle(stashing(`{"input":` + asset + `}`))["input"], asset)
	_, err := s.up(stashing(`{}`))
	s.wantError(err, "input: it is required")
	_, err = s.up(stashing(`{"input":1,"other":2}`))
	s.wantError(err, "other: a Stash has no such field")
}
