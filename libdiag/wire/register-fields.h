/* The fields of NVIDIA's registers and of its GeneralInfo. field-table.h takes these rows in. */
#pragma once

/* clang-format off */

/* A field by its byte, the first bit in that byte, and its bits. */
#define DIAG_AT(X, id, attr, byte, bit, bits, name) X(id, attr, 8 * (byte) + (bit), bits, DECIMAL, ANY, name, name)

/* PPCNT and PDDR have eight bytes of index, and their layouts count from there. */
#define DIAG_PAGE(X, id, attr, byte, bit, bits, name) DIAG_AT(X, id, attr, 8 + (byte), bit, bits, name)

/* A value for each lane. Lane n is the first field plus n. */
#define DIAG_LANES(X, id, attr, byte, bits, name) \
	DIAG_PAGE(X, id##_1, attr, (byte),                  0, bits, name "1") \
	DIAG_PAGE(X, id##_2, attr, (byte) + (bits) / 8,     0, bits, name "2") \
	DIAG_PAGE(X, id##_3, attr, (byte) + 2 * (bits) / 8, 0, bits, name "3") \
	DIAG_PAGE(X, id##_4, attr, (byte) + 3 * (bits) / 8, 0, bits, name "4")

/* A module's alarm limits. The low one is the high one's field plus 1. */
#define DIAG_LIMITS(X, id, byte, name) \
	DIAG_PAGE(X, id##_HIGH, MODULE, (byte),     0, 16, name "High") \
	DIAG_PAGE(X, id##_LOW,  MODULE, (byte) + 2, 0, 16, name "Low")

/* A bit error rate. Its coefficient is its exponent's field plus 1. */
#define DIAG_BER(X, id, byte, name) \
	DIAG_PAGE(X, id##_EXPONENT,    BIT_ERRORS, (byte),     0, 8, name "Exponent") \
	DIAG_PAGE(X, id##_COEFFICIENT, BIT_ERRORS, (byte) + 1, 4, 4, name "Coefficient")

#define DIAG_BIN(X, n) DIAG_PAGE(X, FEC_BIN_##n, HISTOGRAM, 8 * (n), 0, 64, "Bin" #n)

#define DIAG_REGISTER_FIELDS(X) \
	DIAG_AT(X, VENDOR_UPTIME,   VENDOR_INFO, 28,  0, 32, "Uptime") \
	DIAG_AT(X, VENDOR_MAJOR,    VENDOR_INFO, 68,  0, 32, "Major") \
	DIAG_AT(X, VENDOR_MINOR,    VENDOR_INFO, 72,  0, 32, "Minor") \
	DIAG_AT(X, VENDOR_SUBMINOR, VENDOR_INFO, 76,  0, 32, "SubMinor") \
	DIAG_AT(X, HAS_REGISTERS,   VENDOR_INFO, 129, 3, 1,  "IsRegisterGetSupported") \
	DIAG_AT(X, HAS_EFFECTIVE,   VENDOR_INFO, 135, 5, 1,  "IsEffectiveCounterSupported") \
	\
	DIAG_AT(X, CHIP_HEAT,       CHIP_HEAT, 6,  0, 16, "Temperature") \
	DIAG_AT(X, CHIP_HEAT_LIMIT, CHIP_HEAT, 14, 0, 16, "WarningTemperature") \
	\
	DIAG_PAGE(X, SINCE_CLEAR,      BIT_ERRORS, 0,   0, 64, "MillisecondsSinceClear") \
	DIAG_PAGE(X, BITS_RECEIVED,    BIT_ERRORS, 8,   0, 64, "ReceivedBits") \
	DIAG_PAGE(X, PHY_SYMBOL_ERRORS, BIT_ERRORS, 16, 0, 64, "SymbolErrors") \
	DIAG_LANES(X, RAW_ERRORS,      BIT_ERRORS, 32,     64, "RawErrorsLane") \
	DIAG_BER(X, RAW_BER,       98,  "RawBER") \
	DIAG_BER(X, EFFECTIVE_BER, 102, "EffectiveBER") \
	DIAG_BER(X, SYMBOL_BER,    106, "SymbolBER") \
	DIAG_PAGE(X, EFFECTIVE_ERRORS, BIT_ERRORS, 124, 0, 64, "EffectiveErrors") \
	\
	DIAG_PAGE(X, PHY_LINK_DOWNS, LINK_EVENTS, 192, 0, 32, "LinkDownEvents") \
	DIAG_PAGE(X, PHY_RECOVERIES, LINK_EVENTS, 196, 0, 32, "Recoveries") \
	\
	DIAG_PAGE(X, MODULE_TYPE,       MODULE, 4,   0, 4,  "CableType") \
	DIAG_PAGE(X, MODULE_LENGTH,     MODULE, 5,   0, 8,  "Length") \
	DIAG_PAGE(X, MODULE_IDENTIFIER, MODULE, 6,   0, 8,  "Identifier") \
	DIAG_PAGE(X, MODULE_HEAT,       MODULE, 76,  0, 16, "Temperature") \
	DIAG_PAGE(X, MODULE_SUPPLY,     MODULE, 78,  0, 16, "Voltage") \
	DIAG_LANES(X, RX_POWER,         MODULE, 80,     16, "RxPowerLane") \
	DIAG_LANES(X, TX_POWER,         MODULE, 96,     16, "TxPowerLane") \
	DIAG_LANES(X, TX_BIAS,          MODULE, 112,    16, "TxBiasLane") \
	DIAG_LIMITS(X, MODULE_HEAT,   128, "Temperature") \
	DIAG_LIMITS(X, MODULE_SUPPLY, 132, "Voltage") \
	DIAG_LIMITS(X, RX_POWER,      136, "RxPower") \
	DIAG_LIMITS(X, TX_POWER,      140, "TxPower") \
	DIAG_LIMITS(X, TX_BIAS,       144, "TxBias") \
	DIAG_PAGE(X, TX_BIAS_SHIFT,     MODULE, 154, 4, 2,  "TxBiasScale") \
	DIAG_PAGE(X, MODULE_MONITORS,   MODULE, 158, 0, 8,  "Monitors") \
	\
	DIAG_BIN(X, 0)  DIAG_BIN(X, 1)  DIAG_BIN(X, 2)  DIAG_BIN(X, 3) \
	DIAG_BIN(X, 4)  DIAG_BIN(X, 5)  DIAG_BIN(X, 6)  DIAG_BIN(X, 7) \
	DIAG_BIN(X, 8)  DIAG_BIN(X, 9)  DIAG_BIN(X, 10) DIAG_BIN(X, 11) \
	DIAG_BIN(X, 12) DIAG_BIN(X, 13) DIAG_BIN(X, 14) DIAG_BIN(X, 15) \
	\
	DIAG_AT(X, FEC_BIN_COUNT, HISTOGRAM_BINS, 5, 0, 8, "Bins") \
	\
	DIAG_PAGE(X, ADVICE_CODE, ADVICE, 6, 0, 16, "StatusOpcode") \
	\
	DIAG_PAGE(X, DOWN_NOTICED_BY,  LAST_DOWN, 3,  4, 4, "NoticedBy") \
	DIAG_PAGE(X, DOWN_REASON,      LAST_DOWN, 7,  0, 8, "LocalReason") \
	DIAG_PAGE(X, DOWN_PEER_REASON, LAST_DOWN, 11, 0, 8, "PeerReason")

/* clang-format on */
