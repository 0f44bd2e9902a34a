// Values to and from what encoding/json handles, so that every number stays exact.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"
)

func decoded(value any) any {
	switch value := value.(type) {
	case json.Number:
		if whole, err := value.Int64(); err == nil {
			return whole
		} else if whole, ok := new(big.Int).SetString(string(value), 10); ok {
			return whole
		}
		number, _ := value.Float64()
		return number
	case []any:
		for i, item := range value {
			value[i] = decoded(item)
		}
	case map[string]any:
		if text, ok := value["$float"].(string); ok && len(value) == 1 {
			number, _ := strconv.ParseFloat(text, 64)
			return number
		}
		for key, item := range value {
			value[key] = decoded(item)
		}
	}
	return value
}

func encodedFloat(number float64) any {
	text := strconv.FormatFloat(number, 'e', -1, 64)
	if math.IsNaN(number) || math.IsInf(number, 0) {
		return map[string]any{"$float": strings.NewReplacer("+", "", "Inf", "Infinity").Replace(text)}
	}
	return json.Number(text)
}

func encodedMap(held reflect.Value) any {
	record, pairs := map[string]any{}, []any{}
	for entries := held.MapRange(); entries.Next(); {
		key, item := encoded(entries.Key().Interface()), encoded(entries.Value().Interface())
		pairs = append(pairs, []any{key, item})
		if name, ok := key.(string); ok {
			record[name] = item
		}
	}
	if len(record) == len(pairs) {
		return record
	}
	return map[string]any{"$map": pairs}
}

// A struct is a record of its exported fields, named by their `json` tags where they have any.
func encodedStruct(held reflect.Value) any {
	record := map[string]any{}
	for i := 0; i < held.NumField(); i++ {
		field := held.Type().Field(i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			name = field.Name
		}
		if field.IsExported() && name != "-" {
			record[name] = encoded(held.Field(i).Interface())
		}
	}
	return record
}

func encoded(value any) any {
	switch value := value.(type) {
	case nil, json.Marshaler, json.Number:
		return value
	case []byte:
		return map[string]any{"$bytes": append([]byte{}, value...)}
	}
	switch held := reflect.ValueOf(value); held.Kind() {
	case reflect.Float32, reflect.Float64:
		return encodedFloat(held.Float())
	case reflect.String:
		if !utf8.ValidString(held.String()) {
			return encoded([]byte(held.String()))
		}
		return held.String()
	case reflect.Slice, reflect.Array:
		items := make([]any, held.Len())
		for i := range items {
			items[i] = encoded(held.Index(i).Interface())
		}
		return items
	case reflect.Map:
		return encodedMap(held)
	case reflect.Struct:
		return encodedStruct(held)
	case reflect.Pointer:
		if held.IsNil() {
			return nil
		}
		return encoded(held.Elem().Interface())
	case reflect.Func, reflect.Chan, reflect.Complex64, reflect.Complex128:
		return map[string]any{"$opaque": fmt.Sprintf("%T", value)}
	}
	return value
}
