package value

// KeepingDigits returns a JSON number that prints as it was typed, 1.10 for one. It is
// for settings on their way to a program: Equal tells it from 1.1, so it is no input.
func KeepingDigits(literal string) (v Value, ok bool) {
	if parsed, err := ParseJSON([]byte(literal)); err != nil || parsed.kind != KindNumber {
		return Value{}, false
	}
	return Value{kind: KindNumber, text: literal}, true
}
