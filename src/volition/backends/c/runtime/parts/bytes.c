/* ==== Bytes ====
 *
 * A brain and a saved mind are stored alike: four letters, then the format's version, the size of the rest and its
 * CRC-32. Numbers are little-endian. A text is its length and then its UTF-8 bytes.
 */

enum { HEADER_SIZE = 16 };

static uint32_t crc32_of(const uint8_t* bytes, size_t size) {
    uint32_t table[256];
    for (uint32_t i = 0; i < 256; ++i) {
        table[i] = i;
        for (int bit = 0; bit < 8; ++bit) table[i] = (table[i] >> 1) ^ (table[i] & 1 ? 0xEDB88320u : 0);
    }
    uint32_t crc = 0xFFFFFFFFu;
    for (size_t i = 0; i < size; ++i) crc = table[(crc ^ bytes[i]) & 0xFF] ^ (crc >> 8);
    return ~crc;
}

/* After the first fault, every read gives zeros. So a caller needs to test `status` only before it uses an index. */
typedef struct ByteReader {
    const uint8_t* next;
    size_t left;
    VolStatus status;
} ByteReader;

static void fail_with(ByteReader* in, VolStatus status) {
    if (in->status == VOL_OK) in->status = status;
    in->left = 0;
}

static bool expect(ByteReader* in, bool is_sound) {
    if (!is_sound) fail_with(in, VOL_DAMAGED);
    return in->status == VOL_OK;
}

/* Returns the next bytes, or NULL if there are too few. */
static const uint8_t* read_bytes(ByteReader* in, size_t count) {
    if (!expect(in, count <= in->left)) return NULL;
    in->next += count;
    in->left -= count;
    return in->next - count;
}

static uint32_t read_u32(ByteReader* in) {
    const uint8_t* b = read_bytes(in, 4);
    return b == NULL ? 0 : (uint32_t)b[0] | (uint32_t)b[1] << 8 | (uint32_t)b[2] << 16 | (uint32_t)b[3] << 24;
}

static uint64_t read_u64(ByteReader* in) {
    uint64_t low = read_u32(in);
    return low | (uint64_t)read_u32(in) << 32;
}

static double read_double(ByteReader* in) {
    uint64_t bits = read_u64(in);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads a number from 0 to `count` - 1. */
static int read_index(ByteReader* in, int count) {
    uint32_t index = read_u32(in);
    return expect(in, index < (uint32_t)count) ? (int)index : 0;
}

/* The same, or VOL_NONE. It is stored plus one. */
static int read_optional_index(ByteReader* in, int count) { return read_index(in, count + 1) - 1; }

static bool read_bool(ByteReader* in) { return read_index(in, 2) != 0; }

/* Reads how many items follow. Each takes at least `item_size` bytes, so a false count cannot ask for much memory. */
static int read_count(ByteReader* in, size_t item_size) {
    uint32_t count = read_u32(in);
    return expect(in, count <= in->left / item_size) ? (int)count : 0;
}

/* Returns a reader of what follows the header, once that is checked. */
static ByteReader open_bytes(const void* bytes, size_t size, const char* letters, uint32_t newest_version) {
    ByteReader in = {(const uint8_t*)bytes, size, VOL_OK};
    const uint8_t* found = size >= 4 ? read_bytes(&in, 4) : NULL;
    if (found == NULL || memcmp(found, letters, 4) != 0) fail_with(&in, VOL_WRONG_FORMAT);
    uint32_t version = read_u32(&in);
    if (version > newest_version) fail_with(&in, VOL_NEWER_FORMAT);
    uint32_t body_size = read_u32(&in);
    uint32_t crc = read_u32(&in);
    if (expect(&in, version > 0 && body_size == in.left && body_size <= MAX_ALLOCATION)) {
        expect(&in, crc == crc32_of(in.next, in.left));
    }
    return in;
}

/* With no buffer, it only counts. */
typedef struct ByteWriter {
    uint8_t* buffer;
    size_t size;
} ByteWriter;

static void write_bytes(ByteWriter* out, const void* bytes, size_t count) {
    if (out->buffer != NULL) memcpy(out->buffer + out->size, bytes, count);
    out->size += count;
}

static void write_u32(ByteWriter* out, uint32_t value) {
    uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16), (uint8_t)(value >> 24)};
    write_bytes(out, bytes, 4);
}

static void write_u64(ByteWriter* out, uint64_t value) {
    write_u32(out, (uint32_t)value);
    write_u32(out, (uint32_t)(value >> 32));
}

static void write_double(ByteWriter* out, double value) {
    uint64_t bits = 0x7FF8000000000000u; /* Processors make different NaNs, and all are stored as this one. */
    if (!is_missing(value)) memcpy(&bits, &value, sizeof bits);
    write_u64(out, bits);
}

static void write_text(ByteWriter* out, const char* text) {
    write_u32(out, (uint32_t)strlen(text));
    write_bytes(out, text, strlen(text));
}

/* Fills in the header of `size` bytes, of which the rest have been written. */
static void write_header(uint8_t* buffer, size_t size, const char* letters, uint32_t version) {
    ByteWriter out = {buffer, 0};
    write_bytes(&out, letters, 4);
    write_u32(&out, version);
    write_u32(&out, (uint32_t)(size - HEADER_SIZE));
    write_u32(&out, crc32_of(buffer + HEADER_SIZE, size - HEADER_SIZE));
}
