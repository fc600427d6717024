package google

import (
	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/provider"
	"github.com/purlin-iac/purlin/internal/schema"
	"github.com/purlin-iac/purlin/internal/value"
)

// Effects says what a plan does about each input of a plain type, by the same routes.
func Effects(schemas schema.Source, quirksDir, token string) (provider.Effects, error) {
	s := &shared{Options: Options{Schemas: schemas}, quirks: &quirks.Library{Dir: quirksDir}}
	k, err := s.kind(token)
	if err != nil {
		return nil, err
	}
	return func(path value.Path) provider.Effect {
		switch r := k.route(value.Change{Path: path, Old: value.String("before"), New: value.String("after")}); {
		case path.Top() == requestID && !k.inBody(requestID):
			return provider.Ignored
		case r.way == noCall:
			return provider.StoredOnly
		case r.way == byReplacing:
			return provider.Replaces
		case r.way == noWay:
			return provider.Refused
		case r.setter != nil && r.setter.Method != "":
			return provider.Updates + provider.Effect(" through "+r.setter.Method)
		}
		return provider.Updates
	}, nil
}
