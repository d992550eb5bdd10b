package formats

import (
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rdblens/rdblens/report/internal/view"
)

// createdBy has the form that Spark's reader parses. The number counts changes to this package's layout.
const createdBy = "rdblens version 2"

// newFooter returns the footer of a file with no rows.
func newFooter(columns []view.KeyColumn) format.FileMetaData {
	footer := format.FileMetaData{
		Version:   1,
		CreatedBy: createdBy,
		Schema:    []format.SchemaElement{{Name: "keys", NumChildren: thrift.New(int32(len(columns)))}},
		RowGroups: []format.RowGroup{},
	}
	for i := range columns {
		footer.Schema = append(footer.Schema, schemaOf(&columns[i]))
		footer.ColumnOrders = append(footer.ColumnOrders, format.ColumnOrder{Value: new(format.TypeDefinedOrder)})
	}
	return footer
}

func schemaOf(c *view.KeyColumn) format.SchemaElement {
	element := format.SchemaElement{Name: c.Name, Type: thrift.New(typeOf(c)), RepetitionType: thrift.New(format.Required)}
	if c.Nullable {
		element.RepetitionType.Set(format.Optional)
	}
	switch {
	case c.Number == nil:
		element.ConvertedType.Set(deprecated.UTF8)
		element.LogicalType.Value = new(format.StringType)
	case c.Kind == view.TimeKind:
		element.ConvertedType.Set(deprecated.TimestampMillis)
		element.LogicalType.Value = &format.TimestampType{IsAdjustedToUTC: true, Unit: format.TimeUnit{Value: new(format.MilliSeconds)}}
	case c.Kind != view.FlagKind:
		element.ConvertedType.Set(deprecated.Int64)
		element.LogicalType.Value = &format.IntType{BitWidth: 64, IsSigned: true}
	}
	return element
}

func typeOf(c *view.KeyColumn) format.Type {
	switch {
	case c.Number == nil:
		return format.ByteArray
	case c.Kind == view.FlagKind:
		return format.Boolean
	}
	return format.Int64
}

func marshal[T format.PageHeader | format.FileMetaData](structure *T) []byte {
	return must(thrift.Marshal(new(thrift.CompactProtocol), structure))
}

// must is for encoders that write to memory, and fail only if their fixed settings are wrong.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
