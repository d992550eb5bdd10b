package keyname

import (
	"bytes"
	"iter"
)

// addresses yields the bounds of the identifiers in name that have colons inside:
// IPv6 and MAC addresses, and dates with a time of day.
func addresses(name []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from, at := 0, 0; ; {
			next := bytes.IndexByte(name[at:], ':')
			if next < 0 {
				return
			}
			at += next
			start, length := addressAt(name[from:], at-from)
			if length == 0 {
				at++
				continue
			}
			if !yield(from+start, from+start+length) {
				return
			}
			from += start + length
			at = from
		}
	}
}

// addressAt finds the address or time whose first colon is text[colon].
func addressAt(text []byte, colon int) (start, length int) {
	const beforeMinutes = len("2026-12-25T10")
	if colon >= beforeMinutes && text[colon-6] == '-' {
		if length := timeLength(text[colon-beforeMinutes:]); length > 0 {
			return colon - beforeMinutes, length
		}
	}
	start = colon - Trailing(text[:colon], Alphanumeric)
	if start == colon {
		return start, shortAddressLength(text[colon:], colon > 0 && isOneOf(text[colon-1], ":_|"))
	}
	return start, groupsLength(text[start:])
}

// timeLength returns the length of the time, such as 2026-12-25T10:15:00.123+01:00, that starts text, or 0.
func timeLength(text []byte) int {
	if !fits(text, "0000-00-00T00:00") && !fits(text, "0000-00-00 00:00") {
		return 0
	}
	length := len("0000-00-00T00:00")
	if fits(text[length:], "0") { // not minutes, but a number that follows the hour
		return 0
	}
	if fits(text[length:], ":00") && !fits(text[length:], ":000") {
		length += len(":00")
	}
	if fits(text[length:], ".0") {
		digits, _ := Leading(text[length+1:], Digit)
		length += 1 + digits
	}
	for _, zone := range [...]string{"Z", "+00:00", "-00:00"} {
		if fits(text[length:], zone) {
			return length + len(zone)
		}
	}
	return length
}

// shortAddressLength finds the addresses in use that open with colons: IPv4 as IPv6, and ::1 at the end of a longer name.
func shortAddressLength(text []byte, afterJoiner bool) int {
	const mapped, loopback = "::ffff:", "::0"
	switch {
	case fits(text, mapped+"x"):
		length, _ := Leading(text[len(mapped):], hexadecimal)
		return len(mapped) + length
	case afterJoiner && len(text) == len(loopback) && fits(text, loopback):
		return len(loopback)
	}
	return 0
}

// groupsLength returns the length of the IPv6 or MAC address that starts text, or 0.
func groupsLength(text []byte) int {
	const ipv6Groups, macGroups = 8, 6
	var groups, end, longest int
	var found class
	shortened, pairs := false, true
	for at := 0; groups < ipv6Groups; {
		length, kinds := Leading(text[at:], Alphanumeric)
		if !isGroup(length, kinds) {
			break
		}
		groups, end, found = groups+1, at+length, found|kinds
		longest, pairs = max(longest, length), pairs && length == 2
		switch {
		case !shortened && fits(text[end:], "::"):
			shortened, at, end = true, end+2, end+2
		case fits(text[end:], ":"):
			at = end + 1
		default:
			at = len(text)
		}
	}
	first, kinds := Leading(text, hexadecimal)
	// Addresses in use open with four digits, or fe80, fd00 and the like. That tells them from feed:… and 42::feed.
	usual := first == 4 && (Classes[text[0]] == Digit || text[0] == 'f' && kinds&Digit != 0 || fits(text, "fd"))
	more := end < len(text) && text[end] == ':' && isGroup(Leading(text[end+1:], Alphanumeric))
	switch {
	case usual && found&Letter != 0 && (shortened || groups == ipv6Groups), usual && shortened && groups > 2:
		return end
	case shortened || more:
		return 0
	case groups == ipv6Groups && (found&Letter != 0 || longest == 1), groups == macGroups && pairs:
		return end
	}
	return 0
}

// isGroup reports whether a token could be a group of an address.
func isGroup(length int, kinds class) bool {
	return 0 < length && length <= 4 && kinds.Only(hexadecimal)
}

// joinAddresses returns name, or a copy with MarkAddress for the colons inside its addresses, times and binary identifiers.
func joinAddresses(name []byte) []byte {
	var joined []byte
	join := func(start, end int) {
		for i := start; i < end; i++ {
			if name[i] != ':' {
				continue
			}
			if joined == nil {
				joined = bytes.Clone(name)
			}
			joined[i] = MarkAddress
		}
	}
	for start, end := range addresses(name) {
		join(start, end)
	}
	if !isPrintable(name) {
		for start, end := range binaryIDs(name) {
			join(start, end)
		}
	}
	if joined == nil {
		return name
	}
	return joined
}
