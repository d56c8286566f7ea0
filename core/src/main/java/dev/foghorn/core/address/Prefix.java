package dev.foghorn.core.address;

/** A CIDR block, as a route names it. */
public record Prefix(IpAddress network, int length) {
    public Prefix {
        network = AddressRange.block(network, length).first();
    }

    /** Reads {@code address/length}, for literals that are known to be right. */
    public static Prefix of(String text) {
        int slash = text.indexOf('/');
        return new Prefix(IpAddress.of(text.substring(0, slash)), Integer.parseInt(text.substring(slash + 1)));
    }

    public Family family() {
        return network.family();
    }

    @Override
    public String toString() {
        return network + "/" + length;
    }
}
