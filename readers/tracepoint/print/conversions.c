// SPDX-License-Identifier: LGPL-2.1-only
#include "readers/tracepoint/print/conversions.h"

#include "readers/tracepoint/print/expression.h"
#include "readers/words.h"

#include <arpa/inet.h>

#define LINUX_AF_INET 2
#define LINUX_AF_INET6 10

static const char small_digits[] = "0123456789abcdef", capital_digits[] = "0123456789ABCDEF";

static bool has_flag(const struct ksl_conversion *conversion, char flag)
{
	return conversion->flags.length &&
	       memchr(conversion->flags.bytes, flag, conversion->flags.length);
}

static void pad(struct ksl_buffer *out, const struct ksl_conversion *conversion, size_t start)
{
	size_t length = out->count - start;

	if (conversion->width <= 0 || (size_t)conversion->width <= length)
		return;

	size_t blanks = (size_t)conversion->width - length;

	if (!ksl_buffer_make_room(out, blanks))
		return;
	if (conversion->pads_right) {
		memset(out->items + out->count, ' ', blanks);
	} else {
		memmove(out->items + start + blanks, out->items + start, length);
		memset(out->items + start, ' ', blanks);
	}
	out->count += blanks;
}

void ksl_fit_string(struct ksl_buffer *out, const struct ksl_conversion *conversion, size_t start)
{
	if (conversion->precision >= 0)
		out->count = KSL_MIN(out->count, start + (size_t)conversion->precision);
	pad(out, conversion, start);
}

static const char *prefix_of(const struct ksl_conversion *conversion, bool is_signed,
			     uint64_t value)
{
	if (is_signed && (int64_t)value < 0)
		return "-";
	if (is_signed)
		return has_flag(conversion, '+') ? "+" : has_flag(conversion, ' ') ? " " : "";
	if (!has_flag(conversion, '#') || conversion->letter == 'u')
		return "";
	return conversion->letter == 'x'   ? "0x"
	       : conversion->letter == 'X' ? "0X"
	       : value			   ? "0"
					   : "";
}

/* Writes backwards from `end`, and returns the first digit. */
static inline char *write_digits(char *end, uint64_t value, unsigned int base, const char *digits)
{
	do {
		*--end = digits[value % base];
		value /= base;
	} while (value);
	return end;
}

static void add_integer(struct ksl_buffer *out, const struct ksl_conversion *conversion,
			uint64_t bits)
{
	char letter = conversion->letter, text[KSL_MAX_WIDTH + 8], *end = text + sizeof(text);
	bool is_signed = letter == 'd' || letter == 'i';
	uint64_t value = ksl_cast(bits, conversion->size, is_signed);
	const char *prefix = prefix_of(conversion, is_signed, value);
	int prefix_length = (int)strlen(prefix), digits = conversion->precision;
	char *first;

	if (letter == 'x' || letter == 'X')
		first = write_digits(end, value, 16, letter == 'x' ? small_digits : capital_digits);
	else if (letter == 'o')
		first = write_digits(end, value, 8, small_digits);
	else
		first = write_digits(end, *prefix == '-' ? -value : value, 10, small_digits);
	if (has_flag(conversion, '0') && !conversion->pads_right)
		digits = KSL_MAX(digits, conversion->width - prefix_length);
	while (end - first < KSL_MIN(digits, KSL_MAX_WIDTH))
		*--first = '0';
	while (prefix_length)
		*--first = prefix[--prefix_length];
	ksl_buffer_add(out, first, (size_t)(end - first));
}

bool ksl_convert_integer(struct ksl_buffer *out, const struct ksl_conversion *conversion,
			 uint64_t value)
{
	size_t start = out->count;

	switch (conversion->letter) {
	case 'c':
		ksl_buffer_add(out, &(uint8_t){(uint8_t)value}, 1);
		break;
	case 'd':
	case 'i':
	case 'u':
	case 'x':
	case 'X':
	case 'o':
		add_integer(out, conversion, value);
		break;
	default:
		return false;
	}
	pad(out, conversion, start);
	return true;
}

void ksl_convert_address(struct ksl_buffer *out, const struct ksl_conversion *conversion,
			 struct ksl_trace *trace, uint64_t address)
{
	char kind = ksl_peek(conversion->pointer_kind);
	size_t start = out->count;
	struct ksl_text name;
	uint64_t offset;

	if (ksl_prints_symbol(conversion) &&
	    trace->source->symbol(trace, address, &name, &offset)) {
		ksl_buffer_add(out, name.bytes, name.length);
		if (kind != 's' && kind != 'f') {
			ksl_buffer_add_string(out, "+");
			ksl_buffer_add_hex(out, offset);
		}
	} else {
		ksl_buffer_add_hex(out, address);
	}
	pad(out, conversion, start);
}

void ksl_add_hex_bytes(struct ksl_buffer *out, struct ksl_text bytes, struct ksl_text separator)
{
	for (size_t i = 0; i < bytes.length; i++) {
		uint8_t byte = (uint8_t)bytes.bytes[i];

		ksl_buffer_add(out, separator.bytes, i ? separator.length : 0);
		ksl_buffer_add(out, (char[]){small_digits[byte >> 4], small_digits[byte & 15]}, 2);
	}
}

/* `groups` has a digit for each group, which counts its bytes. */
static bool add_hex_groups(struct ksl_buffer *out, struct ksl_text bytes, const char *groups,
			   char separator)
{
	for (const char *group = groups; *group; group++) {
		size_t length = (size_t)(*group - '0');

		if (bytes.length < length)
			return false;
		ksl_buffer_add(out, &separator, group != groups);
		ksl_add_hex_bytes(out, ksl_take(&bytes, length), ksl_text_of(""));
	}
	return true;
}

static bool add_ip_address(struct ksl_buffer *out, struct ksl_text bytes, int family)
{
	struct in6_addr address;
	size_t size = family == AF_INET ? sizeof(struct in_addr) : sizeof(address);
	char text[INET6_ADDRSTRLEN];

	if (bytes.length < size)
		return false;
	memcpy(&address, bytes.bytes, size);
	if (!inet_ntop(family, &address, text, sizeof(text)))
		return false;
	ksl_buffer_add_string(out, text);
	return true;
}

static bool add_socket_address(struct ksl_buffer *out, struct ksl_text bytes, bool with_port,
			       bool swap)
{
	struct ksl_text head = ksl_take(&bytes, 4); /* the family and the port */
	uint16_t family = head.length == 4 ? ksl_load16(head.bytes, swap) : 0;

	if (family == LINUX_AF_INET6) {
		ksl_take(&bytes, 4); /* the flow label */
		ksl_buffer_add(out, "[", with_port);
		if (!add_ip_address(out, bytes, AF_INET6))
			return false;
		ksl_buffer_add(out, "]", with_port);
	} else if (family != LINUX_AF_INET || !add_ip_address(out, bytes, AF_INET)) {
		return false;
	}
	if (with_port)
		ksl_buffer_printf(out, ":%u", ksl_load16(head.bytes + 2, !KSL_HOST_IS_BIG_ENDIAN));
	return true;
}

bool ksl_convert_bytes(struct ksl_buffer *out, const struct ksl_conversion *conversion,
		       struct ksl_text bytes, bool swap)
{
	struct ksl_text kind = conversion->pointer_kind;

	if (ksl_text_equals(kind, "I4") || ksl_text_equals(kind, "I6c"))
		return add_ip_address(out, bytes, kind.bytes[1] == '4' ? AF_INET : AF_INET6);
	if (ksl_text_equals(kind, "ISpc") || ksl_text_equals(kind, "ISc"))
		return add_socket_address(out, bytes, kind.bytes[2] == 'p', swap);
	if (ksl_text_equals(kind, "I6"))
		return add_hex_groups(out, bytes, "22222222", ':');
	if (ksl_text_equals(kind, "M"))
		return add_hex_groups(out, bytes, "111111", ':');
	return (ksl_text_equals(kind, "U") || ksl_text_equals(kind, "Ub")) &&
	       add_hex_groups(out, bytes, "42226", '-');
}
