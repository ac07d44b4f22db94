package summary

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sort"
)

// A Report is what solving a package tells its importers.
type Report struct {
	// IsCostly says that solving the package took many steps.
	IsCostly bool
	// IsPartial says that it left such a package to be solved again by main.
	IsPartial bool

	findings string // sorted, and all of one size
}

// A Finding is one that the package reports itself, and its importers need not.
type Finding struct {
	Site int32  // or 0, for any
	Send uint64 // a digest of the root and the destination
}

const findingSize = 4 + 8

func (f Finding) appendTo(encoded []byte) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint32(encoded, uint32(f.Site)), f.Send)
}

// NewReport returns the report of some findings.
func NewReport(findings []Finding, isCostly, isPartial bool) Report {
	findings = slices.SortedFunc(slices.Values(findings), func(x, y Finding) int { return cmp.Or(cmp.Compare(x.Site, y.Site), cmp.Compare(x.Send, y.Send)) })
	var encoded []byte
	for _, f := range slices.Compact(findings) {
		encoded = f.appendTo(encoded)
	}
	return Report{isCostly, isPartial, string(encoded)}
}

// Reports tells whether the package reports a finding itself.
func (r *Report) Reports(f Finding) bool {
	wanted := string(f.appendTo(make([]byte, 0, findingSize)))
	_, found := sort.Find(len(r.findings)/findingSize, func(i int) int { return cmp.Compare(wanted, r.findings[i*findingSize:][:findingSize]) })
	return found
}

// AppendTo encodes the report.
func (r *Report) AppendTo(encoded []byte) []byte {
	w := writer(encoded)
	w.bool(r.IsCostly)
	w.bool(r.IsPartial)
	return append(w, r.findings...)
}

// DecodeReport reads what [Report.AppendTo] wrote, and keeps data. No data is the zero Report.
func DecodeReport(data []byte) Report {
	if len(data) < 2 {
		return Report{}
	}
	return Report{data[0] != 0, data[1] != 0, string(readerOf(data[2:]))}
}
