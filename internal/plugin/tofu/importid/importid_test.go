package importid

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/value"
)

func TestOf(t *testing.T) {
	text := value.String
	for _, tc := range []struct {
		typeName string
		planned  value.Object
		want     string
	}{
		{"postgresql_role", value.Object{"name": text("app")}, "app"},
		{"postgresql_role", value.Object{"name": text("app").Secret()}, ""},
		{"postgresql_schema", value.Object{"name": text("{database}"), "database": text("shop")}, "shop.{database}"},
		{"postgresql_schema", value.Object{"name": text("app"), "database": value.Unknown()}, ""},
		{"acme_thing", value.Object{"name": text("app")}, ""},
		{"acme_thing", value.Object{"id": text("things/app")}, "things/app"},
	} {
		if got := Of(tc.typeName, tc.planned); got != tc.want {
			t.Errorf("%s %v: got %q, want %q", tc.typeName, tc.planned, got, tc.want)
		}
	}
}
