package dev.foghorn.core.bgp;

/** An autonomous system number. */
public record Asn(long value) {
    public static final long LARGEST = 0xFFFF_FFFFL;

    /** RFC 6793 §9: stands for a large number in a field of two bytes. */
    public static final Asn TRANS = new Asn(23456);

    public Asn {
        if (value < 0 || value > LARGEST) {
            throw new IllegalArgumentException("not an AS number: " + value);
        }
    }

    public boolean needsFourBytes() {
        return value > 0xFFFF;
    }

    public short inTwoBytes() {
        return (short) (needsFourBytes() ? TRANS.value : value);
    }

    @Override
    public String toString() {
        return "AS " + value;
    }
}
