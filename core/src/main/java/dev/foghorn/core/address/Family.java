package dev.foghorn.core.address;

/** An IP address family. */
public enum Family {
    IPV4("IPv4", 32),
    IPV6("IPv6", 128);

    private final String label;
    private final int bits;

    Family(String label, int bits) {
        this.label = label;
        this.bits = bits;
    }

    public int bits() {
        return bits;
    }

    public int bytes() {
        return bits / Byte.SIZE;
    }

    /** The name as Kubernetes spells it. */
    @Override
    public String toString() {
        return label;
    }
}
