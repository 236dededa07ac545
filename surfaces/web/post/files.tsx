import { useState } from 'react';
import { SHOWN_INLINE } from '../../../shared/api/file-headers.ts';
import { fileSize } from '../../../shared/describe.ts';
import type { Attachment } from '../../../shared/model/part.ts';
import { fileUrl } from '../api.ts';
import { Icon } from '../parts/icon.tsx';
import { Facts, Line } from '../parts/text.tsx';

export const isImage = ({ type }: Attachment) => SHOWN_INLINE.test(type);

/** A file's name, as a link that downloads it, with its type and size. */
export function FileLink({ file }: { file: Attachment }) {
  return (
    <span className="file-link">
      <a href={fileUrl(file.id)} download={file.name}>
        <Line text={file.name} />
      </a>
      <Facts of={[file.type, fileSize(file.bytes)]} />
    </span>
  );
}

/** Its frame is sized before it loads, so that no button moves, and it is never cropped. */
function Picture({ file }: { file: Attachment }) {
  const [hasFailed, setFailed] = useState(false);
  const { width, height } = file;
  const style = { aspectRatio: width && height ? Math.min(width / height, 4) : 2 };
  return (
    <figure>
      {hasFailed ? (
        <p className="picture note warn" style={style}>
          This image could not be loaded.
        </p>
      ) : (
        <img
          className="picture"
          style={style}
          src={fileUrl(file.id)}
          alt={file.alt ?? file.name}
          onError={() => setFailed(true)}
        />
      )}
      <figcaption>
        <a href={fileUrl(file.id)} download={file.name}>
          <Line text={file.name} />
        </a>
        {' · '}
        <Line text={file.alt ? `Alt text: ${file.alt}` : 'No alt text'} />
      </figcaption>
    </figure>
  );
}

function Document({ file }: { file: Attachment }) {
  return (
    <div className="document">
      <Icon name="file" />
      <div>
        <FileLink file={file} />
        {file.alt && <Line text={`Alt text: ${file.alt}`} />}
      </div>
    </div>
  );
}

export function Files({ files }: { files: Attachment[] }) {
  if (files.length === 0) return null;
  return (
    <div className="files">
      {files.map((file, place) => {
        const View = isImage(file) ? Picture : Document;
        // biome-ignore lint/suspicious/noArrayIndexKey: one file can be attached twice
        return <View key={`${file.id} ${place}`} file={file} />;
      })}
    </div>
  );
}
