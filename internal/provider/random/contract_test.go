package random_test

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/provider/providertest"
	"github.com/purlin-iac/purlin/internal/provider/random"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestContract(t *testing.T) {
	for token, size := range map[string]string{"purlin:random:Id": "byteLength", "purlin:random:Password": "length"} {
		sized := func(n int64) value.Object { return value.Object{size: value.Int(n)} }
		t.Run(token, func(t *testing.T) {
			providertest.Run(t, providertest.Subject{Open: random.New, Token: token, InStateOnly: true,
				Inputs: sized(8), Replaced: sized(9), Invalid: sized(0), Field: value.Keys(size)})
		})
	}
}
