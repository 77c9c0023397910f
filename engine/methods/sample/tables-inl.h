// Looks up 16-bit entries by a small index, with the CPU's byte shuffle.

// An index outside the table gives any value. `out` may be `index`.
void look_up(const Table& table, const std::int16_t* index, std::size_t count, std::uint16_t* out) {
  const Tag<std::uint16_t> d;
  const auto* const in = reinterpret_cast<const std::uint16_t*>(index);
  const auto first = hn::Set(d, static_cast<std::uint16_t>(table.first));
  const auto offset_at = [=](std::size_t i)
                             HWY_ATTR { return hn::Sub(hn::Load(d, in + i), first); };
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t entry = hn::GetLane(offset_at(i)) % Table::kMaxSize;
    out[i] = static_cast<std::uint16_t>(table.low_bytes[entry] | (table.high_bytes[entry] << 8));
  }
#else
  // One shuffle reaches a page of 16 entries.
  constexpr std::uint16_t kPage = 16;
  const auto bytes_from = [&](const auto& bytes, std::size_t page) HWY_ATTR {
    return hn::LoadDup128(Tag<std::uint8_t>(), &bytes[page]);
  };
  const auto entries = [=](auto lows, auto highs, auto offset) HWY_ATTR {
    const auto within = hn::And(offset, hn::Set(d, kPage - 1));
    return hn::Or(hn::And(hn::TableLookupBytes(lows, within), hn::Set(d, 0xFF)),
                  hn::ShiftLeft<8>(hn::TableLookupBytes(highs, within)));
  };
  const auto lows = bytes_from(table.low_bytes, 0);
  const auto highs = bytes_from(table.high_bytes, 0);
  const std::uint16_t size = table.size;
  HWY_UNROLL(2)
  for (std::size_t i = 0; i < count; i += hn::Lanes(d)) {
    const auto offset = offset_at(i);
    auto found = entries(lows, highs, offset);
    for (std::uint16_t page = kPage; page < size; page += kPage) {
      found = hn::IfThenElse(
          hn::Lt(offset, hn::Set(d, page)), found,
          entries(bytes_from(table.low_bytes, page), bytes_from(table.high_bytes, page), offset));
    }
    hn::Store(found, d, out + i);
  }
#endif
}

void from_table(const Step& step, Block& block) {
  look_up(block.tables[step.table], block.data<std::int16_t>(step.a), block.width,
          block.data<std::uint16_t>(step.out));
}

// For entries that 16 bits cannot hold.
void real_from_table(const Step& step, Block& block) {
  const Table& table = block.tables[step.table];
  const auto* const index = block.data<std::int16_t>(step.a);
  auto* const out = block.data<double>(step.out);
  HWY_UNROLL(4)
  for (std::size_t i = 0, width = block.width; i < width; ++i) {
    out[i] = table.at(index[i]);
  }
}
