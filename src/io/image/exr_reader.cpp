/* Through OpenEXR's C++ library: in version 3.1 its C core cannot read DWA, and its C wrapper reads only halves. */
#include <raylane/look.h>

extern "C" {
#include "base/error.h"
#include "io/image/exr.h"
}

#include <IexBaseExc.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputFile.h>
#include <ImfIntAttribute.h>
#include <ImfStringAttribute.h>
#include <ImfVersion.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

namespace
{

struct MemoryStream : Imf::IStream {
    explicit MemoryStream(const Input *source) : Imf::IStream(source->name), input(source)
    {
    }

    bool read(char *bytes, int count) override
    {
        if (count < 0 || position > input->size || static_cast<size_t>(count) > input->size - position)
            throw Iex::InputExc("The file ends before the picture does.");
        std::memcpy(bytes, input->bytes + position, count);
        position += count;
        return position < input->size;
    }

    uint64_t tellg() override
    {
        return position;
    }

    void seekg(uint64_t place) override
    {
        position = place;
    }

  private:
    const Input *input;
    uint64_t position = 0;
};

template <typename Step> RaylaneStatus attempt(RaylaneError *error, Step step)
{
    try {
        return step();
    } catch (const std::bad_alloc &) {
        return rl_no_memory(error);
    } catch (const std::exception &failure) {
        return rl_bad_input(error, "bad EXR: %s", failure.what());
    }
}

unsigned span(int first, int last)
{
    return static_cast<unsigned>(std::clamp<int64_t>(int64_t{last} - first + 1, 0, UINT32_MAX));
}

/* False if the name is empty, which ends a list. */
bool skip_name(MemoryStream &stream)
{
    const uint64_t start = stream.tellg();
    for (char letter = 1; letter;)
        stream.read(&letter, 1);
    return stream.tellg() > start + 1;
}

/* Throws if an attribute is longer than the file: the library would allocate its size first. False if there are none.
 */
bool skip_attributes(MemoryStream &stream)
{
    bool has_any = false;
    for (; skip_name(stream); has_any = true) {
        skip_name(stream); /* of its type */
        unsigned size;
        Imf::Xdr::read<Imf::StreamIO>(stream, size);
        stream.seekg(stream.tellg() + size);
    }
    return has_any;
}

/* Opening a file sets aside memory by what its header says, so the header is read alone first. */
RaylaneStatus check_header(const Input *input, unsigned *width, unsigned *height, RaylaneError *error)
{
    MemoryStream stream(input);
    char magic[4];
    stream.read(magic, sizeof magic);
    if (!Imf::isImfMagic(magic))
        return rl_bad_input(error, "this is not an EXR file");
    int version;
    Imf::Xdr::read<Imf::StreamIO>(stream, version);
    const uint64_t start = stream.tellg();
    for (bool has_more = true; has_more;)
        has_more = skip_attributes(stream) && Imf::isMultiPart(version);
    stream.seekg(start);
    Imf::Header header;
    header.readFrom(stream, version);
    const Imath::Box2i &window = header.dataWindow();
    *width = span(window.min.x, window.max.x);
    *height = span(window.min.y, window.max.y);
    if (header.hasTileDescription())
        RL_TRY(raylane_check_image_size(header.tileDescription().xSize, header.tileDescription().ySize, error));
    return raylane_check_image_size(*width, *height, error);
}

} // namespace

struct ExrReader {
    MemoryStream stream;
    std::unique_ptr<Imf::InputFile> file;
    std::vector<const char *> channel_names;
};

RaylaneStatus rl_exr_open(const Input *input, ExrReader **reader, unsigned *width, unsigned *height,
                          RaylaneError *error)
{
    return attempt(error, [&] {
        RL_TRY(check_header(input, width, height, error));
        std::unique_ptr<ExrReader> opened(new ExrReader{MemoryStream(input)});
        opened->file = std::make_unique<Imf::InputFile>(opened->stream);
        const Imf::ChannelList &channels = opened->file->header().channels();
        for (auto channel = channels.begin(); channel != channels.end(); ++channel)
            opened->channel_names.push_back(channel.name());
        *reader = opened.release();
        return RAYLANE_OK;
    });
}

void rl_exr_close(ExrReader *reader)
{
    delete reader;
}

const char *rl_exr_channel_name(const ExrReader *reader, size_t index)
{
    return index < reader->channel_names.size() ? reader->channel_names[index] : nullptr;
}

bool rl_exr_has_channel(const ExrReader *reader, const char *name)
{
    return reader->file->header().channels().findChannel(name) != nullptr;
}

const char *rl_exr_text(const ExrReader *reader, const char *name)
{
    const auto *attribute = reader->file->header().findTypedAttribute<Imf::StringAttribute>(name);
    return attribute ? attribute->value().c_str() : nullptr;
}

int32_t rl_exr_integer(const ExrReader *reader, const char *name, int32_t fallback)
{
    const auto *attribute = reader->file->header().findTypedAttribute<Imf::IntAttribute>(name);
    return attribute ? attribute->value() : fallback;
}

RaylaneStatus rl_exr_read(ExrReader *reader, const ExrPicture *picture, RaylaneError *error)
{
    return attempt(error, [&] {
        const Imath::Box2i &window = reader->file->header().dataWindow();
        Imf::FrameBuffer slices;
        for (size_t i = 0; i < picture->channel_count; i++) {
            const ExrChannel &channel = picture->channels[i];
            if (!rl_exr_has_channel(reader, channel.name))
                return rl_bad_input(error, "the EXR lacks the channel \"%s\"", channel.name);
            const size_t step = sizeof(float) * channel.stride;
            slices.insert(channel.name, Imf::Slice::Make(channel.is_integer ? Imf::UINT : Imf::FLOAT, channel.values,
                                                         window, step, step * picture->width));
        }
        reader->file->setFrameBuffer(slices);
        reader->file->readPixels(window.min.y, window.max.y);
        return RAYLANE_OK;
    });
}
