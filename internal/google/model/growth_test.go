package model

import (
	"testing"

	"github.com/purlin-iac/purlin/internal/google/quirks"
	"github.com/purlin-iac/purlin/internal/value"
)

func TestWhichVersionsFall(t *testing.T) {
	for _, tc := range []struct {
		from, to string
		want     bool
	}{
		{"POSTGRES_9_6", "POSTGRES_10", false},
		{"POSTGRES_10", "POSTGRES_9_6", true},
		{"MYSQL_8_0", "POSTGRES_16", true},
		{"MYSQL_8_0_36", "MYSQL_8_0", false},
		{"SQLSERVER_2019_STANDARD", "SQLSERVER_2019_ENTERPRISE", false},
		{"REDIS_7_0", "REDIS_6_X", true},
		{"1.33.2-gke.100", "1.33", false},
		{"1.33.2-gke.100", "1.33.2-gke.99", true},
		{"1.33", "1.9", true},
		{"1.33", "latest", false},
		{"composer-2.9.1-airflow-2.9.3", "composer-2-airflow-2.7", true},
	} {
		change := value.Change{Old: value.String(tc.from), New: value.String(tc.to)}
		if got := falls(quirks.Field{Form: "version"}, change); got != tc.want {
			t.Errorf("from %s to %s: got %t", tc.from, tc.to, got)
		}
	}
}
