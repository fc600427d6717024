package auto

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/purlin-iac/purlin/internal/plan/planview"
)

// A mark that --json gains must reach this package too.
func TestAStepHasEveryMark(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[planview.Marks]()) {
		var view planview.Step
		mark := reflect.ValueOf(&view).Elem().FieldByName(field.Name)
		switch mark.Kind() {
		case reflect.Bool:
			mark.SetBool(true)
		case reflect.String:
			mark.SetString("set")
		default:
			mark.Set(reflect.ValueOf([]string{"set"}))
		}
		if got := reflect.ValueOf(stepOf(view)).FieldByName(field.Name); fmt.Sprint(got) != fmt.Sprint(mark) {
			t.Errorf("%s: got %v, want %v", field.Name, got, mark)
		}
	}
}
