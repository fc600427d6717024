package sdk

import "github.com/purlin-iac/purlin/internal/value"

// Digest returns the hash of the inputs as a JSON list with sorted keys. An input that
// is an error fails the run with it. The caller brings the hash function, so that only
// programs which use one pay for compiling it.
func Digest(inputs []any, hash func([]byte) string) Output {
	var refused error
	for _, input := range inputs {
		if err, ok := input.(error); ok {
			refused = err
		}
	}
	return combine(whenKnown(func(args []cell) (any, error) {
		trees := make([]value.Value, len(args))
		for i, arg := range args {
			if arg.flaw != nil {
				return nil, arg.flaw
			}
			trees[i] = arg.value
		}
		return hash(value.List(trees...).JSON()), refused
	}), inputs...)
}
