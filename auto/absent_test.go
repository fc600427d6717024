package auto_test

import (
	"testing"

	"github.com/purlin-iac/purlin"
	"github.com/purlin-iac/purlin/auto"
	"github.com/purlin-iac/purlin/binding"
	"github.com/purlin-iac/purlin/internal/plugin/tofu/tofutest"
)

func TestAnAbsentOutputIsNamedForAHostedType(t *testing.T) {
	t.Parallel()
	stack, _ := labStack(t, tofutest.NewWorld(t), "holdings: {none: [lab_note]}")
	stack.Program = func(ctx *purlin.Context) error {
		blank := purlin.Must(binding.New[note](ctx, lab+":Note", "blank", &noteArgs{Name: purlin.String("blank")}, nil))
		purlin.Must(binding.New[note](ctx, lab+":Note", "named", &noteArgs{Name: blank.Text}, nil))
		return nil
	}
	_, err := stack.Up(t.Context(), auto.Options{})
	failsWith(t, err, "it is unset because the output text of ")
	failsWith(t, err, `Note "blank" is absent`)
}
