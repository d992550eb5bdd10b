package values

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

func TestEncoded(t *testing.T) {
	data, singles, doubles := make([]byte, 301), make([]float32, 100), make([]float64, 100)
	source := rand.NewChaCha8([32]byte{})
	_, _ = source.Read(data)
	random, widened := rand.New(source), make([]float64, 100)
	for i := range singles {
		singles[i], doubles[i] = float32(random.NormFloat64()), random.NormFloat64()
		widened[i] = float64(singles[i])
	}
	asJSON := func(numbers any) string {
		text, _ := json.Marshal(numbers)
		return string(text)
	}
	padded := base64.StdEncoding.EncodeToString(data)
	for name, c := range map[string]struct {
		text            string
		decoded, floats int64
		width           int64
	}{
		"base64":              {text: padded, decoded: 301},
		"in lines":            {text: padded[:76] + "\r\n" + padded[76:] + "\n", decoded: 301},
		"for URLs":            {text: base64.RawURLEncoding.EncodeToString(data), decoded: 301},
		"a data URL":          {text: `{"a":"data:image/png;base64,` + padded + `"}`, decoded: 301},
		"as Keyv writes":      {text: `{"value":":base64:` + padded + `"}`, decoded: 301},
		"as PHP writes":       {text: `{"q":"\"","a":["` + strings.ReplaceAll(padded, "/", `\/`) + `"]}`, decoded: 301},
		"float32":             {text: asJSON(singles), floats: 100, width: 4},
		"widened float32":     {text: `{"v":[` + asJSON(widened) + `]}`, floats: 100, width: 4},
		"float64":             {text: strings.ReplaceAll(asJSON(doubles), ",", ", "), floats: 100, width: 8},
		"17 digits":           {text: "[0.10000000000000001," + asJSON(doubles)[1:], floats: 101, width: 8},
		"an ID first":         {text: "[1798000446133824079," + asJSON(singles)[1:], floats: 101, width: TooWide},
		"a long decimal last": {text: strings.Replace(asJSON(singles), "]", ",0.123456789012345678901234]", 1), floats: 101, width: TooWide},

		"hexadecimal": {text: hex.EncodeToString(data)},
		"prose":       {text: strings.Repeat("Some words ", 50)},
		"a path":      {text: strings.Repeat("Shop/red-shoes/x", 20)},
		"lines":       {text: strings.Repeat("AnnsName\n", 20)},
		"a JWT":       {text: padded[:200] + "." + padded[:200]},
		"integers":    {text: "[" + strings.Repeat("1234567,", 50) + "1]"},
		"coordinates": {text: "[" + strings.Repeat("[1.5,2.5],", 50) + "[1.5,2.5]]"},
		"bytes":       {text: string(data)},
		"nothing":     {},
	} {
		got := (&Element{Head: []byte(c.text), Length: int64(len(c.text))}).Encoded()
		if got.DecodedBytes != c.decoded || got.Floats != c.floats || got.FloatBytes != c.width {
			t.Errorf("%s: got %+v", name, got)
		}
	}

	whole := `{"id":1,"scan":"` + strings.Repeat(padded[:400], 50) + `"}`
	if got := (&Element{Head: []byte(whole[:4001]), Length: int64(len(whole))}).Encoded(); got.DecodedBytes/200 != 14_900/200 {
		t.Errorf("of a value that is cut short: got %+v, want nearly 15,000 decoded bytes", got)
	}
}
